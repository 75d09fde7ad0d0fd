#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <span>

namespace oriel {

/// Half the distance between points that were spread evenly over a surface as large as their box.
/// `extent` is the diagonal of a larger model that they are in, beside which a few must still show.
template <class T>
float point_radius(std::span<const T> xyz, double extent = 0) {
  std::array<double, 3> size{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    T low = xyz[axis];
    T high = low;
    for (std::size_t i = axis; i < xyz.size(); i += 3) {
      low = std::min(low, xyz[i]);
      high = std::max(high, xyz[i]);
    }
    size[axis] = high - low;
  }
  const double count = static_cast<double>(xyz.size()) / 3;
  const double diagonal = std::max(extent, std::hypot(size[0], size[1], size[2]));
  const double area = size[0] * size[1] + size[1] * size[2] + size[2] * size[0];
  const double spacing = std::max(std::sqrt(area / count), diagonal / count);
  const auto radius = static_cast<float>(std::min(spacing / 2, diagonal / 100));
  return radius > 0 ? radius : 0.005F;
}

}  // namespace oriel
