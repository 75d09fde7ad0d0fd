#pragma once

#include <vector>

#include "renderer/shared_glsl.hpp"
#include "schemas/settings.hpp"

namespace oriel {

namespace glsl {
#include "shaders/effects/surroundings/bundle_records.glsl"
}  // namespace glsl

/// Axes in the world, half of them spread evenly and half by the environment's brightness.
struct BundleAxes {
  /// `frame` is the environment's axes. Of each axis, the direction and the light are filled in.
  BundleAxes(const Settings& settings, const glm::mat3& frame, int count);

  std::vector<glsl::BundleAxis> axes;
  /// The table of `nearest_axis` in bundles.glsl.
  std::vector<glm::vec4> nearest;
};

}  // namespace oriel
