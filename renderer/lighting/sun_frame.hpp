#pragma once

#include <cstdint>
#include <span>

#include "renderer/geometry/extent.hpp"

namespace oriel {

/// Right, down and toward the sun, as columns: the axes of a camera that looks along the light,
/// but for the last one's sign.
glm::dmat3 sun_axes(const glm::vec3& direction);

/// What casts a light's shadows in one world.
struct Casters {
  /// `light` and `eye` are the heights of the light and the camera, which decide only whether the
  /// floor casts.
  Casters(const Extent& extent, std::span<const glsl::Instance> instances, double light,
          double eye);

  /// The centre of the largest instance.
  glm::dvec3 anchor{0};
  /// The floor, if nothing in sight can be in its shadow; or all ones. Leaving it out empties most
  /// maps.
  std::uint32_t skipped_instance = ~0U;
  /// How far rounding may misplace the largest caster's triangles; receivers are lifted by as much.
  double slack = 0;
  /// Around them all; `low` exceeds `high` if there are none.
  glm::dvec3 low{1};
  glm::dvec3 high{-1};
};

/// The frame in which a directional light's shadow tiles lie. Its origin is the casters' anchor, so
/// tiles stay put on the ground whatever else moves, and a scene that is moved as a whole keeps its
/// shadows to the texel.
struct SunFrame {
  /// `angular_diameter` is in degrees.
  SunFrame(const glm::vec3& its_direction, float angular_diameter, const Extent& extent,
           std::span<const glsl::Instance> instances, const glm::dvec3& eye);

  glm::dvec3 to_sun_space(const glm::dvec3& point) const { return (point - casters.anchor) * axes; }

  glm::vec3 direction;
  glm::dmat3 axes;
  /// The tangent of the light's angular radius.
  double spread;
  Casters casters;
  /// Around all that casts, in this frame; `low` exceeds `high` if nothing does.
  glm::dvec3 low{1};
  glm::dvec3 high{-1};
};

/// The view of a square map of depths along the light. `center` is in the frame, in texels.
glsl::View view_along_light(const SunFrame& frame, const glm::dvec3& center, double texel, int side,
                            float lod_error);

}  // namespace oriel
