#pragma once

#include <cstdint>
#include <span>

#include "renderer/geometry/extent.hpp"

namespace oriel {

/// Right, down and toward the sun, as columns: the axes of a camera that looks along the light,
/// but for the last one's sign.
glm::dmat3 sun_axes(const glm::vec3& direction);

/// The frame in which one world's shadow tiles lie, and what casts shadows into them.
struct SunFrame {
  /// `eye` is the camera's position, which decides only whether the floor casts.
  SunFrame(const glm::dmat3& sun_axes, const Extent& extent,
           std::span<const glsl::Instance> instances, const glm::dvec3& eye);

  glm::dvec3 to_sun_space(const glm::dvec3& point) const { return (point - anchor) * axes; }

  glm::dmat3 axes;
  /// The centre of the largest instance. Tiles thus stay put on the ground whatever else moves, and
  /// a scene that is moved as a whole keeps its shadows to the texel.
  glm::dvec3 anchor{0};
  /// The floor, if nothing in sight can be in its shadow; or all ones. Leaving it out empties most
  /// tiles.
  std::uint32_t skipped_instance = ~0U;
  /// How far rounding may misplace the largest caster's triangles; receivers are lifted by as much.
  double slack = 0;
  /// Around all that casts, across the light; `low` exceeds `high` if nothing does.
  glm::dvec2 low{1};
  glm::dvec2 high{-1};
};

}  // namespace oriel
