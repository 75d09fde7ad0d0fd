#include "renderer/lighting/lamp_plan.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "protocol/materials/illumination.hpp"
#include "renderer/lighting/cube.hpp"
#include "schemas/light.hpp"

namespace oriel {
namespace {

/// Beyond it a cube has finer texels.
constexpr double kWidestFace = 1.5;
/// A float must tell its texels apart.
constexpr double kNarrowestAngle = 1.0 / 512;
constexpr double kLeastNear = 1e-5;
/// Texels that lie outside a face's own angle, for the filter.
constexpr int kFaceBorder = 3;

/// From the light.
struct LampSphere {
  LampSphere(const glm::dvec3& low, const glm::dvec3& high, const Light& light, double margin)
      : center((low + high) / 2.0 - light.position),
        radius(0.53 * glm::distance(low, high) + margin) {}

  bool touches_face(const glm::dmat3& axes) const {
    const glm::dvec3 p = center * axes;
    return p.z - std::max(std::abs(p.x), std::abs(p.y)) >= -std::numbers::sqrt2 * radius;
  }

  glm::dvec3 center;
  double radius;
};

struct LampAim {
  glm::dvec3 direction{0, 0, 1};
  /// Of the angle from that to the map's side.
  double tangent = Extent::kFar;
};

/// Direction and angle are rounded, so that cameras share maps and texels stay put as things move.
LampAim aim_at(const LampSphere& sphere) {
  const double distance = glm::length(sphere.center);
  if (!(sphere.radius < 0.75 * distance)) return {};
  const double angle = std::max(std::asin(sphere.radius / distance), kNarrowestAngle);
  const double step = std::exp2(std::floor(std::log2(angle))) / 4;
  return {glm::normalize(glm::round(sphere.center / (distance * step))),
          std::exp2(std::ceil(2 * std::log2(std::tan(angle + step))) / 2)};
}

}  // namespace

LampPlan plan_lamp(const Light& light, const Casters& casters, const glm::dvec3& eye,
                   const Bounds& seen, int side) {
  if (casters.low.x > casters.high.x || seen.low.x > seen.high.x) return {};
  for (const double limit : {light.fade_distance, light.shadow_distance}) {
    if (limit > 0 && glm::distance(eye, light.position) >= limit) return {};
  }
  const glm::dvec3 nearest = glm::clamp(light.position, seen.low, seen.high);
  if (light.range > 0 && glm::distance(nearest, light.position) >= light.range) return {};

  const double source = is_area(light) ? glm::length(glm::dvec2(light.size)) / 2 : light.radius;
  const LampSphere receivers(seen.low, seen.high, light, glsl::kWidestLampScale * source);
  const LampSphere bodies(casters.low, casters.high, light, 0);
  const glm::dvec3 direction = glm::normalize(glm::dvec3(light.direction));
  LampAim aim;
  if (light.kind == LightKind::spot && light.outer_angle < 80) {
    aim = {direction, 1.1 * std::tan(glm::radians(double{light.outer_angle})) + kNarrowestAngle};
  }
  for (const LampAim& other : {aim_at(bodies), aim_at(receivers)}) {
    if (other.tangent < aim.tangent) aim = other;
  }

  // An area light may lie in the face of a lamp's body, or of a ceiling.
  const double near = is_area(light) ? 0.01 * std::min(light.size.x, light.size.y) : light.radius;
  LampPlan plan{.is_cube = aim.tangent > kWidestFace,
                .focal = side / 2.0 - kFaceBorder,
                .near = std::max(near, kLeastNear),
                .far = light.range > 0 ? 2 * (light.range + source) + kLeastNear : 1e20,
                .skipped_instance = casters.skipped_instance,
                .slack = casters.slack};
  const bool all_around = light.kind == LightKind::point;
  if (!plan.is_cube || !all_around) plan.direction = plan.is_cube ? direction : aim.direction;
  plan.axes = sun_axes(plan.direction);
  plan.axes[2] = -plan.axes[2];
  if (!plan.is_cube) {
    plan.focal /= aim.tangent;
    plan.faces = 1 << 4;
    return plan;
  }
  for (int face = 0; face < (all_around ? 6 : 5); ++face) {
    const glm::dmat3 axes = cube_face_axes(plan.axes, face);
    if (receivers.touches_face(axes) && bodies.touches_face(axes)) plan.faces |= 1 << face;
  }
  return plan;
}

}  // namespace oriel
