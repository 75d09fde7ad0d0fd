#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "renderer/geometry/piece_mesh.hpp"

namespace oriel {

/// Simplifies by moving points onto a neighbour, and dropping the faces that this flattens. No
/// point moves far, so neither does a texture, and seams and creases are no obstacle.
class Snapper {
 public:
  struct Result {
    std::vector<std::uint32_t> faces;
    /// For each point, the one that it now lies on.
    std::vector<std::uint32_t> targets;
    /// The longest move.
    float error = 0;
    /// Of the area, which falls as thin parts vanish.
    float share_kept = 0;
  };

  /// `mesh` must outlive it.
  explicit Snapper(const PieceMesh& mesh);

  /// The least reach that might flatten a good part of the faces.
  float first_reach() const;
  Result snapped(float reach) const;

 private:
  struct Face {
    glm::vec3 normal;
    /// Across its longest edge.
    float width;
    float longest_edge;
    float shortest_edge;
  };

  std::uint32_t point_at(std::size_t corner) const { return mesh_.points[mesh_.faces[corner]]; }
  std::span<const std::uint32_t> faces_around(std::uint32_t point) const;
  bool may_move(std::uint32_t point, std::uint32_t target, float reach) const;
  std::vector<std::uint32_t> find_targets(float reach) const;

  const PieceMesh& mesh_;
  std::vector<Face> faces_;
  double area_ = 0;
  std::vector<std::uint32_t> starts_;
  std::vector<std::uint32_t> around_;
  /// The points, from the one that most deserves to stay.
  std::vector<std::uint32_t> order_;
};

}  // namespace oriel
