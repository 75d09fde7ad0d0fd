#include "renderer/lighting/sun_frame.hpp"

namespace oriel {

glm::dmat3 sun_axes(const glm::vec3& direction) {
  const glm::dvec3 forward = glm::normalize(glm::dvec3(direction));
  const bool overhead = std::abs(forward.z) > 0.9999;
  const glm::dvec3 right = glm::normalize(glm::cross(forward, glm::dvec3(0, overhead, !overhead)));
  return {right, glm::cross(forward, right), -forward};
}

SunFrame::SunFrame(const glm::dmat3& sun_axes, const Extent& extent,
                   std::span<const glsl::Instance> instances, const glm::dvec3& eye)
    : axes(sun_axes) {
  if (extent.largest_radius == 0) return;
  const glsl::Instance& largest = instances[extent.largest];
  anchor = center_of(largest);
  if ((largest.flags & glsl::kKindMask) == glsl::kMesh) slack = 2e-7 * largest.radius;

  Extent casters = extent;
  const bool level_plane = (largest.flags & glsl::kKindMask) == glsl::kPlane &&
                           largest.axis_x.z == 0 && largest.axis_y.z == 0;
  if (level_plane && axes[2].z > 0 && eye.z > anchor.z && extent.lowest_center >= anchor.z) {
    skipped_instance = extent.largest;
  } else {
    casters.enclose(largest);
  }
  if (casters.low.x > casters.high.x) return;

  const glm::dvec2 center = to_sun_space((casters.low + casters.high) / 2.0);
  const glm::dvec3 half = (casters.high - casters.low) / 2.0;
  const glm::dvec2 reach(glm::dot(glm::abs(axes[0]), half), glm::dot(glm::abs(axes[1]), half));
  low = center - reach;
  high = center + reach;
}

}  // namespace oriel
