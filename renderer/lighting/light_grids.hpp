#pragma once

#include <glm/vec3.hpp>
#include <span>

#include "renderer/lighting/texels.hpp"

namespace oriel {

/// Where a light can give anything.
struct LightVolume {
  int world;
  glm::dvec3 position;
  /// May be infinite.
  double reach;
  glm::dvec3 direction;
  /// From that direction, in radians.
  double angle;
};

/// Appends the grids that list, for each place, the numbers of the volumes that may hold it, and
/// points the table's header at them. The volumes are sorted by world.
void append_light_grids(std::span<const LightVolume> volumes, LightingTexels& table);

}  // namespace oriel
