#include "client_cpp/materials/predict.hpp"
#include "protocol/field_table.hpp"
#include "protocol/materials/draw_state.hpp"
#include "protocol/materials/material_record.hpp"

namespace oriel::inline client {
namespace {

const char* shading_of(const Material& m) {
  if (m.shading_model == ShadingModel::unlit) return "unlit";
  if (m.shading_model == ShadingModel::simple) return "simple";
  const float layers = m.clearcoat + m.anisotropy + m.iridescence + m.transmission + m.refraction;
  const bool layered = layers + m.rim > 0 || m.sheen_color != glm::vec3(0) || lit_from_behind(m);
  return layered ? "layered" : "core";
}

}  // namespace

ShadingPath shading_path(const Patch& material) {
  const Patch fields = checked(material_fields(), material);
  Material drawn = as_drawn(resolve_material(fields));
  const Coverage coverage = coverage_of(drawn, has_alpha(drawn));
  ShadingPath path{.shading = shading_of(drawn),
                   .coverage = coverage.blended  ? "blended"
                               : coverage.masked ? "masked"
                                                 : "opaque",
                   .transmissive = drawn.transmission > 0 || drawn.refraction > 0};
  for (const auto& [name, value] : fields) {
    const Field& field = material_fields().at(name);
    if (value.get<TexturePtr>() && !*static_cast<const TexturePtr*>(field.member(&drawn))) {
      path.unused_textures.emplace_back(field.alias);
    }
  }
  return path;
}

}  // namespace oriel::inline client
