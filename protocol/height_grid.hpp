#pragma once

#include <cmath>
#include <span>
#include <string>

#include "protocol/geometry.hpp"
#include "protocol/limits.hpp"

namespace oriel {

/// The samples of a height map. Rows run along +Y, and columns along +X.
struct HeightGrid {
  std::size_t rows = 0;
  std::size_t columns = 0;

  bool operator==(const HeightGrid&) const = default;
  std::string text() const;
  /// Throws unless a height map can have so many.
  void check() const;
};

inline bool is_height(float height) { return std::abs(height) <= kMaxCoordinate; }

/// The centred surface through `z`, which goes row by row over a grid that has passed its check. A
/// number that is no height counts as the lowest that is.
Geometry height_map_geometry(const HeightGrid& grid, std::span<const float> z, float half_x,
                             float half_y);

}  // namespace oriel
