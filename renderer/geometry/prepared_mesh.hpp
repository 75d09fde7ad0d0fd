#pragma once

#include <cstdint>
#include <span>
#include <stop_token>
#include <vector>

#include "protocol/resources.hpp"
#include "renderer/geometry/enclosures.hpp"
#include "renderer/shared_glsl.hpp"

namespace oriel {

struct MeshTraits {
  /// Vertices are stored relative to this point of the mesh's frame. It is 0 unless they lie far
  /// from there, where they would lose precision on the way to the eye.
  glm::vec3 origin{0};
  bool solid = false;
  bool has_colors = false;
  bool has_alpha = false;
  /// Bit n is set if a piece has more than one level in `lods[n]`.
  std::uint8_t lods = 0;
};

/// What placing and culling a mesh take.
struct MeshOutline : MeshTraits {
  std::vector<glsl::Piece> pieces;
  /// One for each piece.
  std::vector<Sphere3> spheres;
  /// One for each piece, in rising order; or none.
  std::vector<std::uint32_t> material_ids;
};

/// A mesh as the device stores it. Pieces count faces from the first of `faces`.
struct PreparedMesh {
  MeshOutline outline;
  std::vector<glsl::Vertex> vertices;
  /// One for each vertex, or none.
  std::vector<glsl::VertexExtras> extras;
  std::vector<std::uint32_t> faces;
  /// For a deformable: each vertex's source.
  std::vector<std::uint32_t> sources;
};

/// The piece, when its faces come after so many others.
glsl::Piece after_faces(glsl::Piece piece, std::size_t count);

/// Welds, cuts into pieces and simplifies. If asked to stop, the result is of no use.
PreparedMesh prepare_rigid(const MeshData& mesh, const std::stop_token& stop);

/// The same with no levels of detail, and no two of the mesh's own vertices merged.
PreparedMesh prepare_whole(const MeshData& mesh, const std::stop_token& stop);

}  // namespace oriel
