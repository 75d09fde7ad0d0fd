// Boxes and spheres around the vertices of meshes.
#pragma once

#include <algorithm>
#include <cstdint>
#include <glm/glm.hpp>
#include <limits>
#include <span>
#include "protocol/bounds.hpp"

namespace oriel {

struct Sphere3 {
  glm::vec3 center{0};
  float radius = 0;
};

/// The centre, if that is much farther from 0 than the box is large; otherwise 0. A tree's crown so
/// keeps the frame in which the wind bends it.
inline glm::vec3 far_center(const FloatBounds& box) {
  return glm::length(box.centre()) > 128 * box.radius() ? box.centre() : glm::vec3(0);
}

/// Around `point_at(index)` for each index. Also gives their box.
template <class PointAt>
Sphere3 sphere_around(std::span<const std::uint32_t> indices, PointAt point_at,
                      FloatBounds& bounds) {
  FloatBounds box;
  for (const std::uint32_t index : indices) box.add_point(point_at(index));
  const glm::vec3 center = box.centre();
  float radius2 = std::numeric_limits<float>::min();
  for (const std::uint32_t index : indices) {
    const glm::vec3 away = point_at(index) - center;
    radius2 = std::max(radius2, glm::dot(away, away));
  }
  bounds = box;
  return {center, std::sqrt(radius2) * 1.0001F};
}

}  // namespace oriel
