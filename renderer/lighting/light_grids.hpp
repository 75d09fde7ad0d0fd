#pragma once

#include <glm/vec3.hpp>
#include <limits>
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
  /// How far it reaches along each axis, where that is less.
  glm::dvec3 half_box{std::numeric_limits<double>::infinity()};
};

/// Appends the grids that list, for each place, the numbers of the volumes that may hold it, and
/// points the table's header at them. The volumes are sorted by world. A cell is `cell_reaches`
/// times their mean reach wide: smaller cells give shorter lists, and take longer to fill.
void append_light_grids(std::span<const LightVolume> volumes, double cell_reaches,
                        LightingTexels& table);

}  // namespace oriel
