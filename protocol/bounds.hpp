#pragma once

#include <algorithm>
#include <glm/geometric.hpp>
#include <glm/vec3.hpp>
#include <limits>

namespace oriel {

/// A box along the axes. It starts out empty.
template <class Real>
struct BasicBounds {
  using Vector = glm::vec<3, Real>;

  Vector low{std::numeric_limits<Real>::max()};
  Vector high{std::numeric_limits<Real>::lowest()};

  void add(const BasicBounds& other) {
    for (int axis = 0; axis < 3; ++axis) {
      low[axis] = std::min(low[axis], other.low[axis]);
      high[axis] = std::max(high[axis], other.high[axis]);
    }
  }
  void add_point(const Vector& point) { add({point, point}); }

  bool empty() const { return low.x > high.x; }
  Vector centre() const { return low / Real{2} + high / Real{2}; }
  Vector half() const { return (high - low) / Real{2}; }
  Real radius() const { return glm::length(half()); }
  /// Each of three bits takes one axis to its high end.
  Vector corner(int bits) const {
    return glm::mix(low, high, glm::bvec3(bits & 1, bits & 2, bits & 4));
  }
};

using Bounds = BasicBounds<double>;
using FloatBounds = BasicBounds<float>;

}  // namespace oriel
