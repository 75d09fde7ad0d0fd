#include "client_py/bindings.hpp"

namespace oriel::python {
namespace {

using namespace py::literals;

template <class Round>
void bind_round_shape(py::module_& module, const char* name, const char* doc) {
  py::class_<Round, Shape>(module, name, doc)
      .def(py::init([](py::handle radius, py::handle length) {
             return Round(to_number(radius, "radius"), to_number(length, "length"));
           }),
           "radius"_a, "length"_a);
}

/// One for each axis, or one for all.
template <std::size_t Count>
std::array<double, Count> to_extents(py::handle size) {
  if (Numbers(size, "size").dimensions() != 0) return to_numbers<Count>(size, "size");
  std::array<double, Count> extents{};
  extents.fill(to_number(size, "size"));
  return extents;
}

Mesh make_mesh(py::handle vertices, py::handle faces, py::handle normals, py::handle uv,
               py::handle colors, py::handle uv1, py::handle uv2, py::handle uv3,
               py::handle tangents, py::handle material_ids) {
  return {Numbers(vertices, "vertices").rows(),
          Numbers(faces, "faces").rows(),
          {.normals = Numbers(normals, "normals").rows(),
           .uv = Numbers(uv, "uv").rows(),
           .colors = Numbers(colors, "colors").rows(),
           .uv1 = Numbers(uv1, "uv1").rows(),
           .uv2 = Numbers(uv2, "uv2").rows(),
           .uv3 = Numbers(uv3, "uv3").rows(),
           .tangents = Numbers(tangents, "tangents").rows(),
           .material_ids = Numbers(material_ids, "material_ids").list()}};
}

Owned<Node> add(const ClientPtr& self, py::handle name, py::handle shape, py::handle material,
                py::handle color, py::handle count, py::handle xyz, py::handle wxyz,
                py::handle xyzw, py::handle scale, py::handle parent, py::handle layer,
                py::handle label, py::handle world, py::handle style, py::handle scalars,
                py::handle camera, py::handle parent_instance) {
  if (!shape.is_none() && !py::isinstance<Shape>(shape)) {
    refuse_type(shape, "shape", "a shape such as oriel.Box(size)");
  }
  return {
      self,
      self->add(to_text(name, "name"), shape.is_none() ? Shape{} : shape.cast<Shape>(),
                {.material = to_name<MaterialHandle>(material, "material"),
                 .color = Numbers(color, "color").rows(),
                 .count = to_optional_uint32(count, "count"),
                 .xyz = Numbers(xyz, "xyz").rows(),
                 .wxyz = Numbers(wxyz, "wxyz").rows(),
                 .xyzw = Numbers(xyzw, "xyzw").rows(),
                 .scale = Numbers(scale, "scale").rows(),
                 .parent = to_name<Node>(parent, "parent"),
                 .parent_instance = to_optional_uint32(parent_instance, "parent_instance"),
                 .layer = layer.is_none() ? std::nullopt : std::optional(to_text(layer, "layer")),
                 .label = label.is_none() ? 0 : to_uint32(label, "label"),
                 .world = Numbers(world, "world").list(),
                 .style = to_patch(style),
                 .scalars = Numbers(scalars, "scalars").list_or_rows(),
                 .camera = camera.is_none() ? std::nullopt : std::optional(to_camera(camera))})};
}

Texture add_texture(const Client& self, py::handle pixels) {
  const Pixels image(pixels);
  return {self.add_texture(image.numbers.rows(), image.size)};
}

template <class T>
py::class_<Owned<T>> bind_handle(py::module_& module, const char* name, const char* doc,
                                 const char* remove_doc) {
  return py::class_<Owned<T>>(module, name, doc)
      .def_property_readonly(
          "name", [](const Owned<T>& self) { return self.item.name(); }, "As it was added.")
      .def(
          "remove", [](const Owned<T>& self) { self.item.remove(); }, remove_doc)
      .def("__repr__", [name](const Owned<T>& self) {
        return py::str("<oriel.{} {!r}>").format(name, self.item.name());
      });
}

template <class T>
void set_fields(const Owned<T>& self, const py::kwargs& fields) {
  self.item.set(to_patch(fields));
}

void bind_node(py::module_& module) {
  using Self = const Owned<Node>&;
  auto node = bind_handle<Node>(
      module, "Node",
      "Instances of one shape. Each array has a row for every instance, or one for all.",
      "Remove the node and its descendants.");
  bind_node_arrays(node);
  bind_node_style(node);
  node.def(
          "set_poses",
          [](Self self, py::handle xyz, py::handle wxyz, py::handle xyzw, py::handle teleport) {
            self.item.set_poses({.xyz = Numbers(xyz, "xyz").rows(),
                                 .wxyz = Numbers(wxyz, "wxyz").rows(),
                                 .xyzw = Numbers(xyzw, "xyzw").rows(),
                                 .teleport = Numbers(teleport, "teleport").list()});
          },
          "xyz"_a = py::none(), py::kw_only(), "wxyz"_a = py::none(), "xyzw"_a = py::none(),
          "teleport"_a = py::none(),
          "Set positions (N, 3), quaternions (N, 4), or both. `teleport` (N,) marks jumps.\n\n"
          "A pose that is NaN, infinite or has a zero quaternion does not raise: the instance "
          "keeps\n"
          "its last good pose, and captures of its world fail until it has a good one again.")
      .def(
          "set_colors",
          [](Self self, py::handle colors) {
            self.item.set_colors(Numbers(colors, "colors").rows());
          },
          "colors"_a, "Set linear RGB (N, 3) or RGBA (N, 4), from 0 to 1.")
      .def(
          "set_scales",
          [](Self self, py::handle scales) {
            self.item.set_scales(Numbers(scales, "scales").rows());
          },
          "scales"_a, "Set scales (N, 3), or one number for all.")
      .def(
          "set_vertices",
          [](Self self, py::handle vertices) {
            self.item.set_vertices(Numbers(vertices, "vertices").rows());
          },
          "vertices"_a, "Move every vertex of the node's mesh: (V, 3).")
      .def_property_readonly(
          "count", [](Self self) { return self.item.count(); }, "The number of instances.")
      .def_property_readonly(
          "ids",
          [](Self self) {
            std::vector<std::uint32_t> ids = self.item.ids();
            const std::size_t count = ids.size();
            return to_numpy(std::move(ids), "I", {count});
          },
          "What the id channel shows for each instance. They change only if its count outgrows "
          "their room.");
}

}  // namespace

void bind_shapes(py::module_& module) {
  const py::class_<Shape> shape(
      module, "Shape", "What a node draws, in metres: centred, and along Z if it is round.");
  py::class_<Box, Shape>(module, "Box",
                         "A box of these full extents along x, y and z, or a cube of one.")
      .def(py::init([](py::handle size) { return Box(to_extents<3>(size)); }), "size"_a);
  py::class_<Sphere, Shape>(module, "Sphere", "A sphere.")
      .def(py::init([](py::handle radius) { return Sphere(to_number(radius, "radius")); }),
           "radius"_a);
  py::class_<Ellipsoid, Shape>(module, "Ellipsoid", "An ellipsoid of these radii along x, y and z.")
      .def(py::init([](py::handle radii) { return Ellipsoid(to_numbers<3>(radii, "radii")); }),
           "radii"_a);
  bind_round_shape<Capsule>(module, "Capsule", "A capsule, whose length leaves out its caps.");
  bind_round_shape<Cylinder>(module, "Cylinder", "A cylinder.");
  bind_round_shape<Cone>(module, "Cone", "A cone, with its tip at +Z.");
  py::class_<Plane, Shape>(module, "Plane",
                           "A rectangle of this size along x and y, or a square, facing +Z.")
      .def(py::init([](py::handle size) { return Plane(to_extents<2>(size)); }), "size"_a);
  py::class_<Mesh, Shape>(
      module, "Mesh",
      "Vertices (V, 3) and triangles (F, 3), anticlockwise seen from the front.\n"
      "Normals (V, 3), uv (V, 2) and linear colors (V, 3 or 4) are optional, as are more UV\n"
      "sets, glTF's tangents (V, 4), and material_ids (V,) for the remap of a node's style.")
      .def(py::init(&make_mesh), "vertices"_a, "faces"_a, "normals"_a = py::none(),
           "uv"_a = py::none(), "colors"_a = py::none(), py::kw_only(), "uv1"_a = py::none(),
           "uv2"_a = py::none(), "uv3"_a = py::none(), "tangents"_a = py::none(),
           "material_ids"_a = py::none());
}

void bind_content(py::module_& module, SceneClass& scene) {
  bind_node(module);
  bind_handle<MaterialHandle>(module, "Material", "What surfaces are made of.",
                              "Remove the material, which no node may be using.")
      .def("set", set_fields<MaterialHandle>, "Change these fields; None unsets one.");
  bind_handle<LightHandle>(module, "Light", "A light beside the sun.", "Remove the light.")
      .def("set", set_fields<LightHandle>, "Change these fields; None unsets one.");
  const py::class_<Texture> texture(module, "Texture",
                                    "An image, for a material or the environment.");

  const py::none none;
  scene
      .def(
          "add", add, "name"_a, "shape"_a = none, "material"_a = none, "color"_a = none,
          "count"_a = none, "xyz"_a = none, "wxyz"_a = none, "xyzw"_a = none, "scale"_a = none,
          "parent"_a = none, "layer"_a = none, "label"_a = none, "world"_a = none, py::kw_only(),
          "style"_a = none, "scalars"_a = none, "camera"_a = none, "parent_instance"_a = none,
          "Add a node of `count` instances: by default, as many as the longest array has rows.\n\n"
          "With no shape it only carries children and cameras. A `color` with alpha under 1 "
          "blends.\n"
          "`layer=\"debug\"` keeps it out of captures. `label` is its value in the label channel.\n"
          "With no `world`, one index or one for each instance, it is in all worlds.\n"
          "With `parent_instance`, it rides on that one instance of its `parent`.\n"
          "A `camera`, posed in the node's frame, becomes one of the scene's, under the node's "
          "name.")
      .def(
          "add_material",
          [](const ClientPtr& self, py::handle name, const py::kwargs& fields) {
            return Owned<MaterialHandle>{
                self, self->add_material(to_text(name, "name"), to_patch(fields))};
          },
          "name"_a, "Add a material with fields such as base_color, metallic and roughness.")
      .def(
          "add_light",
          [](const ClientPtr& self, py::handle name, py::handle kind, const py::kwargs& fields) {
            return Owned<LightHandle>{
                self,
                self->add_light(to_text(name, "name"), to_text(kind, "kind"), to_patch(fields))};
          },
          "name"_a, "kind"_a,
          "Add a \"point\", \"spot\", \"directional\", \"rectangle\" or \"disc\" light, a "
          "reflection\n"
          "\"probe\" or a ball of \"fog\", with fields such as position.")
      .def("add_texture", add_texture, "pixels"_a,
           "Make a texture of (H, W), (H, W, 3) or (H, W, 4) pixels, top row first: integers from "
           "0\n"
           "to 255, or floats from 0 to 1 that stand for them.")
      .def(
          "set", [](const Client& self, py::handle settings) { self.set(to_patch(settings)); },
          "settings"_a, "Change settings by path, as in {\"msaa.samples\": 4}; None unsets one.")
      .def(
          "node",
          [](const ClientPtr& self, py::handle name) {
            return Owned<Node>{self, self->node(to_text(name, "name"))};
          },
          "name"_a, "One of this client's nodes.");
}

}  // namespace oriel::python
