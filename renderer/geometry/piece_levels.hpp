#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "renderer/geometry/enclosures.hpp"
#include "renderer/shared_glsl.hpp"

namespace oriel {

struct LevelOptions {
  bool simplify = false;
  bool has_colors = false;
  bool has_uv = false;
  /// For each vertex, whether several pieces use its position. It then stays, so that they still
  /// meet at different levels.
  std::vector<bool> shared;
};

/// One piece with its levels of detail. It counts faces from the first of its own.
struct PieceLevels {
  /// A copy of one of the mesh's vertices, in another place.
  struct Moved {
    std::uint32_t source;
    glm::vec3 position;
  };

  glsl::Piece piece{};
  Sphere3 sphere;
  /// An index past the mesh's vertices goes on into `moved`.
  std::vector<std::uint32_t> faces;
  std::vector<Moved> moved;
};

/// Vertices at one position must be adjacent, as `weld` leaves them.
PieceLevels make_levels(std::span<const glsl::Vertex> vertices,
                        std::span<const std::uint32_t> faces, const LevelOptions& options);

}  // namespace oriel
