#include <deque>

#include "client_py/bindings.hpp"
#include "protocol/text.hpp"

namespace oriel::python {
namespace {

using namespace py::literals;

/// To Python, a model is a node: its own frame.
struct OwnedModel : Owned<Node> {
  ModelHandle model;
};

py::object items_of(py::handle mapping, const char* argument) {
  if (!py::hasattr(mapping, "items")) refuse_type(mapping, argument, "a dict");
  return mapping.attr("items")();
}

OwnedModel load(const ClientPtr& self, py::handle path, py::handle packages, py::handle count,
                py::handle world, py::handle name, py::handle unit, py::handle up,
                py::handle variant, py::handle xyz, py::handle wxyz, py::handle xyzw,
                py::handle scale, py::handle parent, py::handle parent_instance,
                py::handle material, py::handle color, py::handle layer, py::handle label,
                py::handle progress, py::handle style, py::handle frames) {
  // These hold the arrays until the load has ended.
  const Numbers worlds(world, "world");
  const Numbers positions(xyz, "xyz");
  const Numbers scalar_first(wxyz, "wxyz");
  const Numbers scalar_last(xyzw, "xyzw");
  const Numbers scales(scale, "scale");
  const Numbers colors(color, "color");
  LoadOptions options{.count = to_optional_uint32(count, "count"),
                      .world = worlds.list(),
                      .unit = to_optional_number(unit, "unit"),
                      .xyz = positions.rows(),
                      .wxyz = scalar_first.rows(),
                      .xyzw = scalar_last.rows(),
                      .scale = scales.rows(),
                      .parent = to_name<Node>(parent, "parent"),
                      .parent_instance = to_optional_uint32(parent_instance, "parent_instance"),
                      .material = to_name<MaterialHandle>(material, "material"),
                      .color = colors.rows(),
                      .warn = raise_warning,
                      .style = to_patch(style),
                      .frames = to_flag(frames, "frames")};
  if (!packages.is_none()) {
    for (const py::handle item : items_of(packages, "packages")) {
      options.packages[to_text(item[py::int_(0)], "packages")] = to_path(item[py::int_(1)]);
    }
  }
  if (!name.is_none()) options.name = to_text(name, "name");
  if (!up.is_none()) options.up = parse_up_axis(to_text(up, "up"));
  if (!variant.is_none()) options.variant = to_text(variant, "variant");
  if (!layer.is_none()) options.layer = to_text(layer, "layer");
  if (!label.is_none()) options.label = to_uint32(label, "label");
  if (!progress.is_none()) {
    if (PyCallable_Check(progress.ptr()) == 0) refuse_type(progress, "progress", "a function");
    options.progress = [progress](std::string_view stage, double done) { progress(stage, done); };
  }
  const ModelHandle model = self->load(to_path(path), options);
  return {{self, model}, model};
}

void set_joints(const OwnedModel& self, py::handle angles, py::handle names) {
  if (angles.is_none()) refuse_type(angles, "angles", "a dict or an array");
  if (!py::hasattr(angles, "items")) {
    const Numbers table(angles, "angles");
    if (names.is_none()) return self.model.set_joints(table.rows());
    return self.model.set_joints(table.rows(), to_texts(names, "names"));
  }
  if (!names.is_none()) {
    throw Error(ErrorCode::invalid_argument, "names", "a dict of angles has its own names");
  }
  std::deque<Numbers> held;
  std::map<std::string, ArrayView> by_name;
  for (const py::handle item : items_of(angles, "angles")) {
    const py::object value = item[py::int_(1)];
    if (value.is_none()) refuse_type(value, "angles", "numbers");
    by_name[to_text(item[py::int_(0)], "angles")] = held.emplace_back(value, "angles").list();
  }
  self.model.set_joints(by_name);
}

Texture add_environment(const Client& self, py::handle image) {
  if (py::isinstance<py::str>(image) || py::hasattr(image, "__fspath__")) {
    return {self.add_environment(to_path(image))};
  }
  const Pixels pixels(image);
  return {self.add_environment(pixels.numbers.rows(), pixels.size)};
}

py::object set_environment(const Client& self, py::handle image) {
  if (image.is_none()) {
    self.set_environment(TexturePtr());
    return py::none();
  }
  py::object texture = py::isinstance<Texture>(image) ? py::reinterpret_borrow<py::object>(image)
                                                      : py::cast(add_environment(self, image));
  self.set_environment(texture.cast<const Texture&>().data);
  return texture;
}

void bind_model(py::module_& module) {
  using Self = const OwnedModel&;
  py::class_<OwnedModel, Owned<Node>> model(
      module, "Model",
      "A loaded model, robot or JSON scene. As a node it is the frame that carries all its parts,\n"
      "with an instance for each copy.");
  const auto names = [&](const char* name, auto member, const char* doc) {
    model.def_property_readonly(
        name, [member](Self self) { return to_list((self.model.*member)()); }, doc);
  };
  names("joint_names", &ModelHandle::joint_names, "The joints that move, and mimic no other.");
  names("link_names", &ModelHandle::link_names, "A robot's links.");
  names("camera_names", &ModelHandle::camera_names, "Its cameras, as `Scene.capture` takes them.");
  names("variants", &ModelHandle::variants, "What `variant` may be when the file is loaded.");
  model
      .def("set_joints", set_joints, "angles"_a, "names"_a = py::none(),
           "Set joints, in radians or metres: a dict by name, or an array with a column for each "
           "of\n`names`, by default `joint_names`. Give a row for each copy, or one for all.\n\n"
           "Other joints stay, mimic joints follow unless they are given too, and limits do not "
           "apply.\nA value that is NaN or infinite counts as a diverged pose.")
      .def(
          "link",
          [](Self self, py::handle name) {
            return Owned<Node>{self.client, self.model.link(to_text(name, "name"))};
          },
          "name"_a, "A robot's link. Its `ids` are what the id channel shows for it.")
      .def(
          "node",
          [](Self self, py::handle name) {
            return Owned<Node>{self.client, self.model.node(to_text(name, "name"))};
          },
          "name"_a, "One of its nodes, by its name in the file.")
      .def(
          "set_colors",
          [](Self self, py::handle colors) {
            self.model.set_colors(Numbers(colors, "colors").rows());
          },
          "colors"_a, "Tint all of each copy: linear RGB (N, 3) or RGBA (N, 4), from 0 to 1.")
      .def(
          "remove", [](Self self) { self.model.remove(); },
          "Remove it, with its lights, cameras and materials.")
      .def_property_readonly(
          "report",
          [](Self self) {
            const ImportReport& report = self.model.report();
            return py::dict(
                "found"_a = to_list(report.found), "guessed"_a = to_list(report.guessed),
                "missing"_a = to_list(report.missing), "warnings"_a = to_list(report.warnings));
          },
          "Lines of text under \"found\", \"guessed\", \"missing\" and \"warnings\".")
      .def("__repr__",
           [](Self self) { return py::str("<oriel.Model {!r}>").format(self.model.name()); });
}

}  // namespace

void bind_models(py::module_& module, SceneClass& scene) {
  bind_model(module);
  const py::none none;
  scene
      .def(
          "load", load, "path"_a, "packages"_a = none, "count"_a = none, "world"_a = none,
          py::kw_only(), "name"_a = none, "unit"_a = none, "up"_a = none, "variant"_a = none,
          "xyz"_a = none, "wxyz"_a = none, "xyzw"_a = none, "scale"_a = none, "parent"_a = none,
          "parent_instance"_a = none, "material"_a = none, "color"_a = none, "layer"_a = none,
          "label"_a = none, "progress"_a = none, "style"_a = none, "frames"_a = false,
          "Add `count` copies of a model, a URDF robot or a JSON scene, or raise and add "
          "nothing.\n\n"
          "`packages` maps the names in package:// paths to folders. `unit` (metres in one of "
          "the\nfile's) and `up` (\"x\", \"y\" or \"z\") override the format's. `variant` picks "
          "glTF materials.\n`name` is by default the file's, numbered if that is taken. "
          "`progress(stage, fraction)` is\ncalled while it reads. `frames` marks each link's frame "
          "and centre of mass, on the debug\nlayer. The rest are as for `add`, and apply to all "
          "its parts.")
      .def("add_environment", add_environment, "image"_a,
           "Make a texture as `set_environment` does, for the style field `environment`.")
      .def("set_environment", set_environment, "image"_a,
           "Light the scene with an equirectangular image, and return it as a texture.\n\n"
           "`image` is the path of an HDR, EXR or 8-bit image, or (H, W, 3) pixels: floats are "
           "linear\nradiance, and integers sRGB. None brings the gradient back.");
}

}  // namespace oriel::python
