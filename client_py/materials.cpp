#include "client_cpp/materials/factories.hpp"
#include "client_cpp/materials/grass.hpp"
#include "client_cpp/materials/predict.hpp"
#include "client_py/bindings.hpp"

namespace oriel::python {
namespace {

using namespace py::literals;

Value to_color(py::handle color, const char* argument) {
  return Numbers(color, argument).values({-1});
}

/// Of a material, or of a mapping.
Patch to_fields(py::handle material) {
  using Handle = Owned<MaterialHandle>;
  return py::isinstance<Handle>(material) ? material.cast<const Handle&>().item.fields()
                                          : to_patch(material);
}

py::object predict(py::handle material, py::handle xyz, py::handle normals, py::handle eye,
                   py::handle settings, py::handle lights, py::handle tangents) {
  if (!py::isinstance<py::iterable>(lights)) refuse_type(lights, "lights", "a list of dicts");
  Illumination illumination{.settings = to_patch(settings)};
  for (const py::handle light : lights) illumination.lights.push_back(to_patch(light));
  std::vector<float> colors =
      predict_color(to_fields(material),
                    {Numbers(xyz, "xyz").rows(), Numbers(normals, "normals").rows(),
                     Numbers(eye, "eye").rows(), Numbers(tangents, "tangents").rows()},
                    illumination);
  const std::size_t count = colors.size() / 3;
  return to_numpy(std::move(colors), "f", {count, 3});
}

py::object display(py::handle linear, py::handle settings) {
  std::vector<float> shown = to_display(Numbers(linear, "linear").rows(), to_patch(settings));
  const std::size_t count = shown.size() / 3;
  return to_numpy(std::move(shown), "f", {count, 3});
}

void bind_factories(py::module_& module) {
  using Arg = py::handle;
  py::class_<Materials>(
      module, "Materials",
      "Ready-made fields: scene.add_material(\"gold\", **Materials.metal(\"gold\")).")
      .def_static(
          "pbr",
          [](Arg color, Arg metallic, Arg roughness) {
            return to_dict(Materials::pbr(to_color(color, "color"), to_number(metallic, "metallic"),
                                          to_number(roughness, "roughness")));
          },
          "color"_a, "metallic"_a = 0.0, "roughness"_a = 0.5, "Metallic-roughness.")
      .def_static(
          "unlit", [](Arg color) { return to_dict(Materials::unlit(to_color(color, "color"))); },
          "color"_a, "A colour that no light changes.")
      .def_static(
          "simple", [](Arg color) { return to_dict(Materials::simple(to_color(color, "color"))); },
          "color"_a, "A colour on the cheap shading path.")
      .def_static(
          "foliage",
          [](Arg color, Arg type) {
            return to_dict(Materials::foliage(to_color(color, "color"), to_text(type, "type")));
          },
          "color"_a = py::make_tuple(0.12, 0.3, 0.06), "type"_a = "leaf",
          "Rough, two-sided and moved by the wind. `type` is a foliage_type.")
      .def_static(
          "ground", [] { return to_dict(Materials::ground()); }, "Mid grey and rough.")
      .def_static(
          "glass",
          [](Arg thickness, Arg tint, Arg distance, Arg roughness, Arg ior) {
            return to_dict(
                Materials::glass(to_number(thickness, "thickness"), to_color(tint, "tint"),
                                 to_number(distance, "attenuation_distance"),
                                 to_number(roughness, "roughness"), to_number(ior, "ior")));
          },
          "thickness"_a = 0.0, "tint"_a = py::make_tuple(1, 1, 1), "attenuation_distance"_a = 1.0,
          "roughness"_a = 0.0, "ior"_a = 1.5,
          "A pane; or, with a thickness, a solid that has the tint after that distance.")
      .def_static(
          "metal",
          [](Arg name, Arg roughness) {
            return to_dict(
                Materials::metal(to_text(name, "name"), to_number(roughness, "roughness")));
          },
          "name"_a, "roughness"_a = 0.3, "A metal such as \"gold\", by its measured reflectance.")
      .def_static(
          "plastic",
          [](Arg color, Arg name, Arg roughness) {
            return to_dict(Materials::plastic(to_color(color, "color"), to_text(name, "name"),
                                              to_number(roughness, "roughness")));
          },
          "color"_a, "name"_a = "abs", "roughness"_a = 0.35,
          "A plastic such as \"acrylic\", by its index of refraction.")
      .def_static(
          "rubber", [](Arg color) { return to_dict(Materials::rubber(to_color(color, "color"))); },
          "color"_a = py::make_tuple(0.023, 0.023, 0.023), "Rubber; by default a tyre's.")
      .def_static(
          "cast_finish", [] { return to_dict(Materials::cast_finish()); },
          "The surface finish of a sand casting, to add to another material's fields.");

  py::class_<Environments>(module, "Environments", "Ready-made settings, for Scene.set.")
      .def_static(
          "studio", [] { return to_dict(Environments::studio()); },
          "A bright, neutral ceiling over a dark floor.")
      .def_static(
          "uniform",
          [](Arg radiance) {
            return to_dict(Environments::uniform(to_color(radiance, "radiance")));
          },
          "radiance"_a = py::make_tuple(1, 1, 1), "The same radiance from every side.");
}

}  // namespace

void bind_materials(py::module_& module) {
  bind_factories(module);
  py::class_<GrassPatch, Shape>(module, "GrassPatch",
                                "Blades that stand at random on a centred rectangle, as one mesh.")
      .def(py::init([](py::handle size, py::handle blades, py::handle height, py::handle width,
                       py::handle seed) {
             return GrassPatch(
                 to_numbers<2>(size, "size"), to_uint32(blades, "blades"),
                 {to_number(height, "height"), to_number(width, "width"), to_uint32(seed, "seed")});
           }),
           "size"_a, "blades"_a, "height"_a = GrassOptions{}.height,
           "width"_a = GrassOptions{}.width, "seed"_a = 0);
  py::class_<ShadingPath>(module, "ShadingPath", "How a material is drawn.")
      .def_readonly("shading", &ShadingPath::shading,
                    "\"unlit\", \"simple\", \"core\" or \"layered\".")
      .def_readonly("coverage", &ShadingPath::coverage, "\"opaque\", \"masked\" or \"blended\".")
      .def_readonly("transmissive", &ShadingPath::transmissive, "Whether it is glass.")
      .def_property_readonly(
          "unused_textures", [](const ShadingPath& self) { return to_tuple(self.unused_textures); },
          "The slots whose images cannot show.")
      .def("__repr__", [](const ShadingPath& self) {
        return py::str("<oriel.ShadingPath {}, {}>").format(self.shading, self.coverage);
      });
  py::reinterpret_borrow<py::class_<Owned<MaterialHandle>>>(module.attr("Material"))
      .def(
          "fields", [](py::handle self) { return to_dict(to_fields(self)); },
          "Those that are set.");
  module
      .def(
          "shading_path", [](py::handle material) { return shading_path(to_fields(material)); },
          "material"_a, "How a material, or a mapping of its fields, is drawn.")
      .def("predict_color", predict, "material"_a, "xyz"_a, "normals"_a, "eye"_a,
           "settings"_a = py::none(), "lights"_a = py::tuple(), "tangents"_a = py::none(),
           "The linear channel (N, 3) at some points, from the shaders' own source.\n\n"
           "Each array is (N, 3), or one row for all. `lights` are mappings of a light's fields. "
           "It\n"
           "leaves out shadows, effects and what lies behind the surface, and refuses textures.")
      .def("to_display", display, "linear"_a, "settings"_a = py::none(),
           "The colour channel (N, 3), from 0 to 1, for (N, 3) values of the linear one.\n\n"
           "It applies the settings' tone curve and transfer, and no effect.");
}

}  // namespace oriel::python
