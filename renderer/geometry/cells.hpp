#pragma once

#include "renderer/shared_glsl.hpp"

namespace oriel {

/// A position as two floats that together keep its precision far from the origin.
struct CellAndOffset {
  explicit CellAndOffset(const glm::dvec3& position) {
    // Adding and taking away this much rounds to a whole cell, without a call into libm.
    constexpr double kRounder = 0x1.8p52 * glsl::kCellSize;
    cell = (position + kRounder) - kRounder;
    offset = position - glm::dvec3(cell);
  }

  glm::vec3 cell;
  glm::vec3 offset;
};

inline glm::dvec3 center_of(const glsl::Instance& instance) {
  return glm::dvec3(instance.cell) + glm::dvec3(instance.center);
}

inline glm::dvec3 eye_of(const glsl::View& view) {
  return glm::dvec3(view.cell) + glm::dvec3(view.offset);
}

inline glm::dvec3 origin_of(const glsl::Instance& instance) {
  return glm::dvec3(instance.cell) +
         glm::dvec3(instance.origin_x, instance.origin_y, instance.origin_z);
}

}  // namespace oriel
