#pragma once

#include <array>
#include <glm/glm.hpp>
#include <span>
#include <vector>

#include "protocol/transforms.hpp"

namespace oriel {

/// What it takes to tell whether some faces bound a solid.
struct Shell {
  Shell() = default;
  /// Three corners for each face.
  explicit Shell(std::span<const glm::vec3> corners);

  /// Adds other faces. Where `placement` mirrors them, their outside stays outside.
  void add(const Shell& other, const Transform& placement = {});
  /// Drops the open edges that meet one that runs the other way, but for rounding and `slack`.
  void stitch(double slack = 0);

  bool is_solid() const { return open_edges.empty() && volume > 0; }
  /// Why it is none, to follow "it".
  const char* fault() const;

  /// Those that no other face runs along the other way.
  std::vector<std::array<glm::dvec3, 2>> open_edges;
  /// Signed, of the cones from the origin; and the sum of the faces' areas along their normals.
  double volume = 0;
  glm::dvec3 area{0};
  /// No corner is farther from the origin.
  double reach = 0;
};

}  // namespace oriel
