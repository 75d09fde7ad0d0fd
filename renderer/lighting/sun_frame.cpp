#include "renderer/lighting/sun_frame.hpp"

#include "renderer/geometry/views.hpp"
#include "renderer/lighting/cube.hpp"

namespace oriel {

glm::dmat3 sun_axes(const glm::vec3& direction) {
  const glm::dvec3 forward = glm::normalize(glm::dvec3(direction));
  const bool overhead = std::abs(forward.z) > 0.9999;
  const glm::dvec3 right = glm::normalize(glm::cross(forward, glm::dvec3(0, overhead, !overhead)));
  return {right, glm::cross(forward, right), -forward};
}

Casters::Casters(const Extent& extent, std::span<const glsl::Instance> instances, double light,
                 double eye) {
  if (extent.largest_radius == 0) return;
  const glsl::Instance& largest = instances[extent.largest];
  anchor = center_of(largest);
  if ((largest.flags & glsl::kKindMask) == glsl::kMesh) slack = 2e-7 * largest.radius;

  Extent casting = extent;
  const bool level_plane = (largest.flags & glsl::kKindMask) == glsl::kPlane &&
                           largest.axis_x.z == 0 && largest.axis_y.z == 0;
  if (level_plane && light > anchor.z && eye > anchor.z && extent.lowest_center >= anchor.z) {
    skipped_instance = extent.largest;
  } else {
    casting.enclose(largest);
  }
  low = casting.low;
  high = casting.high;
}

SunFrame::SunFrame(const glm::vec3& its_direction, float angular_diameter, const Extent& extent,
                   std::span<const glsl::Instance> instances, const glm::dvec3& eye)
    : direction(its_direction),
      axes(sun_axes(direction)),
      spread(std::tan(glm::radians(angular_diameter / 2.0))),
      casters(extent, instances, axes[2].z > 0 ? Extent::kFar : -Extent::kFar, eye.z) {
  if (casters.low.x > casters.high.x) return;
  const glm::dvec3 center = to_sun_space((casters.low + casters.high) / 2.0);
  const glm::dvec3 reach = (casters.high - casters.low) / 2.0 *
                           glm::dmat3(glm::abs(axes[0]), glm::abs(axes[1]), glm::abs(axes[2]));
  low = center - reach;
  high = center + reach;
}

glsl::View view_along_light(const SunFrame& frame, const glm::dvec3& center, double texel, int side,
                            float lod_error) {
  Camera camera =
      square_camera({frame.axes[0], frame.axes[1], -frame.axes[2]},
                    frame.casters.anchor + frame.axes * center * texel, side, 1 / texel);
  camera.projection = Projection::orthographic;
  glsl::View view = make_view(camera, {}, lod_error);
  // Depth is one half at the tile's eye and rises toward the sun, from any distance.
  view.near = -1e30F;
  view.far = static_cast<float>(texel * glsl::kShadowDepthRange / 2);
  view.depth_scale = -0.5F / view.far;
  view.depth_bias = 0.5F;
  view.skipped_instance = frame.casters.skipped_instance;
  return view;
}

}  // namespace oriel
