#include "protocol/materials/illumination.hpp"

#include <algorithm>
#include <glm/gtc/quaternion.hpp>

#include "schemas/light.hpp"
#include "schemas/settings.hpp"

namespace oriel {
namespace {

/// In double precision, since the square of a short or long direction may not fit in a float.
glm::vec3 unit(const glm::vec3& direction) { return glm::normalize(glm::dvec3(direction)); }

}  // namespace

glsl::LightRecord light_record(const Light& light, float exposure) {
  const bool directional = light.kind == LightKind::directional;
  glsl::LightRecord record{.world = light.world,
                           .inverse_range = light.range > 0 && !directional ? 1 / light.range : 0,
                           .direction = unit(light.direction),
                           .directional = directional ? 1.0F : 0.0F,
                           .intensity = light.color * light.intensity * exposure,
                           .cone = {0, 1}};
  if (light.kind == LightKind::spot) {
    const float outer = std::cos(glm::radians(light.outer_angle));
    const float scale = 1 / std::max(std::cos(glm::radians(light.inner_angle)) - outer, 1e-5F);
    record.cone = {scale, -outer * scale};
  }
  return record;
}

void set_gradient(glsl::Shading& shading, const EnvironmentSettings& environment, float exposure) {
  // The shortest turn from Z to `up`, and then the rotation about Z.
  const glm::vec3 z(0, 0, 1);
  shading.environment_axes = glm::mat3_cast(glm::angleAxis(glm::radians(environment.rotation), z) *
                                            glm::quat(z, unit(environment.up)));
  const float strength = environment.intensity * exposure;
  shading.environment_mean = (environment.sky_color + environment.ground_color) * strength / 2.0F;
  shading.environment_slope = (environment.sky_color - environment.ground_color) * strength / 2.0F;
}

}  // namespace oriel
