#include "client_cpp/materials/factories.hpp"

#include <fmt/core.h>

#include <array>

#include "protocol/error.hpp"
#include "protocol/field_table.hpp"
#include "protocol/text.hpp"

namespace oriel::inline client {
namespace {

template <class Number>
struct Named {
  std::string_view name;
  Number value;
};

/// Reflectance head on, in linear sRGB (Akenine-Moeller et al., Real-Time Rendering, 4th edition).
constexpr auto kMetals = std::to_array<Named<std::array<double, 3>>>({
    {"aluminium", {0.913, 0.922, 0.924}},
    {"brass", {0.910, 0.778, 0.423}},
    {"chromium", {0.549, 0.556, 0.554}},
    {"copper", {0.955, 0.638, 0.538}},
    {"gold", {1.000, 0.782, 0.344}},
    {"iron", {0.562, 0.565, 0.578}},
    {"nickel", {0.660, 0.609, 0.526}},
    {"platinum", {0.673, 0.637, 0.585}},
    {"silver", {0.972, 0.960, 0.915}},
    {"titanium", {0.542, 0.497, 0.449}},
    {"zinc", {0.664, 0.824, 0.850}},
});

/// Indices of refraction.
constexpr auto kPlastics = std::to_array<Named<double>>({
    {"abs", 1.54},
    {"acrylic", 1.49},
    {"nylon", 1.53},
    {"polycarbonate", 1.585},
    {"ptfe", 1.35},
    {"pvc", 1.54},
});

template <class Table>
auto look_up(const Table& table, const std::string& name) {
  std::string names;
  for (const auto& row : table) {
    if (row.name == name) return row.value;
    names.append(names.empty() ? "" : ", ").append(row.name);
  }
  throw Error(ErrorCode::unknown_name, "name",
              fmt::format("expected one of {}, not {}", names, in_quotes(name)));
}

Patch material(const Patch& fields) { return checked(material_fields(), fields); }

Patch gradient(const Value& sky, const Value& ground) {
  return checked(settings_fields(), {{"environment.sky_color", sky},
                                     {"environment.ground_color", ground},
                                     {"environment.image", {}}});
}

}  // namespace

Patch Materials::pbr(const Value& color, double metallic, double roughness) {
  return material({{"base_color", color}, {"metallic", metallic}, {"roughness", roughness}});
}

Patch Materials::unlit(const Value& color) {
  return material({{"base_color", color}, {"shading_model", "unlit"}});
}

Patch Materials::simple(const Value& color) {
  return material({{"base_color", color}, {"shading_model", "simple"}});
}

Patch Materials::foliage(const Value& color, const std::string& type) {
  Patch fields{
      {"base_color", color}, {"roughness", 0.85}, {"sides", "both"}, {"foliage_type", type}};
  if (type != "trunk" && type != "branch") {
    fields.insert({{"two_sided_lighting", true},
                   {"thin_transmission", 0.45},
                   {"thin_transmission_color", {0.55, 0.95, 0.35}}});
  }
  return material(fields);
}

Patch Materials::ground() { return pbr({0.35, 0.35, 0.35}, 0, 0.9); }

Patch Materials::glass(double thickness, const Value& tint, double attenuation_distance,
                       double roughness, double ior) {
  Patch fields{
      {"transmission", 1}, {"thickness", thickness}, {"roughness", roughness}, {"ior", ior}};
  if (thickness > 0) {
    fields.insert({{"attenuation_color", tint}, {"attenuation_distance", attenuation_distance}});
  } else {
    fields.insert({{"base_color", tint}, {"sides", "both"}});
  }
  return material(fields);
}

Patch Materials::metal(const std::string& name, double roughness) {
  const auto [red, green, blue] = look_up(kMetals, name);
  return pbr({red, green, blue}, 1, roughness);
}

Patch Materials::plastic(const Value& color, const std::string& name, double roughness) {
  return material(
      {{"base_color", color}, {"roughness", roughness}, {"ior", look_up(kPlastics, name)}});
}

Patch Materials::rubber(const Value& color) {
  return material({{"base_color", color}, {"roughness", 0.8}, {"ior", 1.52}});
}

Patch Materials::cast_finish() {
  return material({{"finish_size", 0.05},
                   {"finish_roughness", 0.25},
                   {"finish_color", 0.1},
                   {"finish_bump", 0.25}});
}

Patch Environments::studio() { return gradient({1.1, 1.1, 1.1}, {0.08, 0.08, 0.08}); }

Patch Environments::uniform(const Value& radiance) { return gradient(radiance, radiance); }

}  // namespace oriel::inline client
