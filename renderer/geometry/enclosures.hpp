// Boxes and spheres around the vertices of meshes.
#pragma once

#include <algorithm>
#include <cstdint>
#include <glm/glm.hpp>
#include <limits>
#include <span>

namespace oriel {

struct Sphere3 {
  glm::vec3 center{0};
  float radius = 0;
};

struct Box3 {
  glm::vec3 low{std::numeric_limits<float>::max()};
  glm::vec3 high{std::numeric_limits<float>::lowest()};

  void add(const glm::vec3& point) {
    for (int axis = 0; axis < 3; ++axis) {
      low[axis] = std::min(low[axis], point[axis]);
      high[axis] = std::max(high[axis], point[axis]);
    }
  }
  glm::vec3 center() const { return 0.5F * low + 0.5F * high; }
  /// The centre, if that is much farther from 0 than the box is large; otherwise 0. A tree's crown
  /// so keeps the frame in which the wind bends it.
  glm::vec3 far_center() const {
    return glm::length(center()) > 64 * glm::length(high - low) ? center() : glm::vec3(0);
  }
};

/// Around `point_at(index)` for each index. Also gives their box.
template <class PointAt>
Sphere3 sphere_around(std::span<const std::uint32_t> indices, PointAt point_at, Box3& bounds) {
  Box3 box;
  for (const std::uint32_t index : indices) box.add(point_at(index));
  const glm::vec3 center = box.center();
  float radius2 = std::numeric_limits<float>::min();
  for (const std::uint32_t index : indices) {
    const glm::vec3 away = point_at(index) - center;
    radius2 = std::max(radius2, glm::dot(away, away));
  }
  bounds = box;
  return {center, std::sqrt(radius2) * 1.0001F};
}

}  // namespace oriel
