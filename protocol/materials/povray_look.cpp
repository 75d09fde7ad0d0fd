#include "protocol/materials/povray_look.hpp"

#include <algorithm>
#include <cmath>

#include "schemas/material.hpp"

namespace oriel {
namespace {

/// POV-Ray's default highlights, as exponents of Blinn's halfway vector: a `roughness` of 0.05, and
/// a `phong_size` of 40, which acts on twice the angle.
constexpr float kUsualBlinnExponent = 20;
constexpr float kPhongAsBlinnExponent = 160;
/// `ambient` stands in for the environment's light up to here, and is a glow beyond.
constexpr float kMostAmbientLight = 0.3F;

float roughness_of(const PovRayMaterial& given) {
  float exponent = given.phong > 0 ? kPhongAsBlinnExponent : 0;
  if (given.specular > 0 && given.specular >= given.phong) {
    exponent = given.roughness > 0 ? 1 / given.roughness : kUsualBlinnExponent;
  }
  // Walter et al. 2007 give the width of the matching microfacet lobe.
  const float roughness = std::pow(2 / (exponent + 2), 0.25F);
  // Whatever its highlights, POV-Ray mirrors and refracts sharply.
  return given.filter > 0 || given.reflection > 0 ? std::min(roughness, 0.05F) : roughness;
}

}  // namespace

bool has_povray_description(const Patch& layer) {
  const auto first = layer.lower_bound("povray.");
  return first != layer.end() && first->first.starts_with("povray.");
}

void take_nearest_look(Material& material) {
  const PovRayMaterial& given = material.povray;
  const float diffuse = std::min(given.diffuse * 2 / (given.brilliance + 1), 1.0F);
  const float total = given.filter + (1 - given.filter) * diffuse;
  const bool shines = given.phong > 0 || given.specular > 0 || given.reflection > 0;
  const float metal = given.metallic && shines ? 1 - given.filter : 0;
  material.base_color = {given.color * std::lerp(total, 1.0F, metal), 1};
  material.metallic = metal;
  material.transmission = total > 0 ? given.filter / total : 0;
  material.roughness = roughness_of(given);
  material.emissive = given.color * (1 - given.filter) *
                      std::max(given.ambient - kMostAmbientLight, 0.0F) / (1 - kMostAmbientLight);

  const bool solid = given.ior > 1 && given.filter > 0;
  if (solid) {
    material.ior = given.ior;
    // POV-Ray tints light at each face of a solid, and Oriel once for both.
    material.base_color *= glm::vec4(glm::mix(glm::vec3(1), given.color, material.transmission), 1);
  }
  material.thickness = solid ? 1 : 0;
  material.specular = shines ? 1 : 0;
  const float head_on = std::pow((material.ior - 1) / (material.ior + 1), 2.0F);
  // POV-Ray adds the mirror image to what passes through, where Oriel takes it from that.
  const float mirrored = given.reflection * (1 - given.filter);
  material.specular_color = glm::vec3(std::clamp(mirrored / head_on, 1.0F, 1e6F));
  if (solid && given.fade_distance > 0 && given.fade_power > 0) {
    material.attenuation_color = glm::vec3(given.fade_power >= 1000 ? std::exp(-1.0F) : 0.5F);
    material.attenuation_distance = std::max(given.fade_distance, 1e-9F);
  }
}

}  // namespace oriel
