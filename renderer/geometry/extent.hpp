#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <utility>

#include "renderer/geometry/cells.hpp"

namespace oriel {

/// Where some instances are. The largest, which is usually the ground, is kept apart.
struct Extent {
  static constexpr double kFar = std::numeric_limits<double>::max();

  /// The first of the largest, and its radius, which is 0 if there is none.
  std::uint32_t largest = 0;
  float largest_radius = 0;
  /// Around the bounding spheres of the others; `low` exceeds `high` if there are none.
  glm::dvec3 low{kFar};
  glm::dvec3 high{-kFar};
  /// The height of the lowest of their centres.
  double lowest_center = kFar;

  void add(std::span<const glsl::Instance> instances, std::uint32_t index) {
    const float radius = instances[index].radius;
    if (!(radius > 0)) return;
    if (radius > largest_radius) {
      std::swap(index, largest);
      if (std::exchange(largest_radius, radius) == 0) return;
    }
    enclose(instances[index]);
  }

  void add(std::span<const glsl::Instance> instances, const Extent& other) {
    if (other.largest_radius > 0) add(instances, other.largest);
    low = glm::min(low, other.low);
    high = glm::max(high, other.high);
    lowest_center = std::min(lowest_center, other.lowest_center);
  }

  /// Grows the bounds, whatever the instance's size.
  void enclose(const glsl::Instance& instance) {
    const glm::dvec3 center = center_of(instance);
    low = glm::min(low, center - double{instance.radius});
    high = glm::max(high, center + double{instance.radius});
    lowest_center = std::min(lowest_center, center.z);
  }
};

}  // namespace oriel
