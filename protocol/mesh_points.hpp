#pragma once

#include <cstdint>
#include <glm/vec3.hpp>
#include <limits>
#include <span>
#include <vector>

#include "protocol/resources.hpp"

namespace oriel {

inline glm::vec3 vec3_at(std::span<const float> xyz, std::size_t index) {
  return {xyz[3 * index], xyz[3 * index + 1], xyz[3 * index + 2]};
}

/// A mesh's corners, which are indices into its faces, grouped by position. The mesh must outlive
/// it.
class MeshPoints {
 public:
  /// Around a point with more corners than this, such as the hub of a fan, each face keeps its own
  /// normal, and time stays linear.
  static constexpr std::size_t kMostCorners = 64;

  /// A corner's face normal, and its angle, by which it weighs in a vertex's normal.
  struct Wedge {
    glm::vec3 normal{0, 0, 1};
    float angle = 0;
  };

  explicit MeshPoints(const MeshData& mesh);

  std::size_t count() const { return starts_.size() - 1; }
  /// Each corner's point.
  const std::vector<std::uint32_t>& of_corners() const { return points_; }
  std::span<const std::uint32_t> corners_at(std::size_t point) const {
    return std::span(corners_).subspan(starts_[point], starts_[point + 1] - starts_[point]);
  }

  /// Of one of `corners_at(point)`, at any length: the mesh's own, or else one that is smooth
  /// across edges flatter than 35 degrees. Ask for a point's corners in a row.
  glm::vec3 normal(std::size_t point, std::size_t index);

 private:
  const MeshData& mesh_;
  std::vector<std::uint32_t> points_;
  std::vector<std::uint32_t> corners_;
  std::vector<std::uint32_t> starts_;
  std::vector<Wedge> wedges_;
  std::size_t point_of_wedges_ = std::numeric_limits<std::size_t>::max();
};

}  // namespace oriel
