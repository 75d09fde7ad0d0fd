#include "protocol/materials/illumination.hpp"

#include <algorithm>
#include <glm/gtc/quaternion.hpp>

#include "schemas/light.hpp"
#include "schemas/settings.hpp"

namespace oriel {
namespace glsl {
#include "shaders/gl/dialect.glsl"
#include "shaders/lighting/planck.glsl"
}  // namespace glsl

namespace {

/// In double precision, since the square of a short or long direction may not fit in a float.
glm::vec3 unit(const glm::vec3& direction) { return glm::normalize(glm::dvec3(direction)); }

/// Linear sRGB with a luminance of 1. Under 1,900 K it is the nearest that sRGB has.
glm::vec3 black_body(float kelvins) {
  if (kelvins == 0) return glm::vec3(1);
  const glm::mat3 rgb_from_xyz(3.2406F, -0.9689F, 0.0557F, -1.5372F, 1.8758F, -0.2040F, -0.4986F,
                               0.0415F, 1.0570F);
  const glm::vec3 rgb =
      glm::max(rgb_from_xyz * glsl::xyz_from_uv(glsl::planckian_uv(kelvins)), 0.0F);
  return rgb / glm::dot(rgb, glm::vec3(0.2126F, 0.7152F, 0.0722F));
}

}  // namespace

bool shines(const Light& light) { return light.kind < LightKind::probe; }

bool is_area(const Light& light) {
  return light.kind == LightKind::rectangle || light.kind == LightKind::disc;
}

glm::mat3 light_axes(const Light& light) {
  const glm::vec3 direction = unit(light.direction);
  glm::vec3 right = glm::cross(direction, unit(light.up));
  if (glm::length(right) < 1e-4F) {
    right = glm::cross(direction,
                       std::abs(direction.y) < 0.9F ? glm::vec3(0, 1, 0) : glm::vec3(0, 0, 1));
  }
  const glm::vec3 up = unit(glm::cross(right, direction));
  return {glm::cross(direction, up), up, direction};
}

glsl::LightRecord light_record(const Light& light, float exposure) {
  const bool directional = light.kind == LightKind::directional;
  const glm::mat3 axes = light_axes(light);
  glsl::LightRecord record{
      .kind = static_cast<unsigned>(light.kind),
      .direction = axes[2],
      .inverse_range = light.range > 0 && !directional ? 1 / light.range : 0,
      .intensity = light.color * black_body(light.temperature) * light.intensity * exposure,
      .cone = {0, 1},
      .half_size = is_area(light) ? light.size / 2.0F : glm::vec2(light.radius),
      .right = axes[0]};
  if (directional) record.half_size = glm::vec2(std::tan(glm::radians(light.angular_diameter / 2)));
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
