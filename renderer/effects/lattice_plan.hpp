#pragma once

#include <span>
#include <vector>

#include "renderer/geometry/instance_order.hpp"
#include "renderer/shared_glsl.hpp"

namespace oriel {

namespace glsl {
#include "shaders/effects/lattice/records.glsl"
}  // namespace glsl

/// Where one level of a lattice lies in the world.
struct LatticePlace {
  glm::dvec3 corner;
  double cell;
  glm::ivec3 bricks;
  /// Whether the scene goes on beyond each face.
  glm::bvec3 cut_below;
  glm::bvec3 cut_above;

  bool operator==(const LatticePlace&) const = default;
};

/// From the finest level to the one that holds everything.
using LatticePlan = std::vector<LatticePlace>;

/// The finest level has about `resolution` cubed cells. It holds all but the floor, and so does not
/// depend on the view, unless that is much more than the view takes in.
LatticePlan plan_lattice(std::span<const glsl::Instance> instances, const Selection& selection,
                         const Extent& extent, const glsl::View& view, int resolution);

}  // namespace oriel
