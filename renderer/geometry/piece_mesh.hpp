#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "renderer/shared_glsl.hpp"

namespace oriel {

/// One piece with vertices of its own, since a simplifier's time grows with those it is given.
struct PieceMesh {
  /// Vertices at one position must be adjacent in `all`, as `weld` leaves them.
  PieceMesh(std::span<const glsl::Vertex> all, const std::vector<bool>& all_shared,
            std::span<const std::uint32_t> its_faces);

  /// For each vertex: its index in the whole mesh, its position, its point, which is the first
  /// vertex at that position, and whether another piece has that position too.
  std::vector<std::uint32_t> sources;
  std::vector<glm::vec3> positions;
  std::vector<std::uint32_t> points;
  std::vector<bool> shared;
  std::vector<std::uint32_t> faces;
};

}  // namespace oriel
