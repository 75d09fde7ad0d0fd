#pragma once

#include <span>
#include <stop_token>
#include <vector>

#include "renderer/geometry/prepared_mesh.hpp"

namespace oriel {

/// A mesh whose nodes set their own vertices or scalars. It has no levels of detail. Its "sources"
/// are the vertices as the client numbers them, which welding splits at creases.
struct Deformable {
  PreparedMesh rest;
  /// For each vertex: its source, and the first and the number of the rows that its normal sums.
  /// Those rows follow, each with the sources of a face.
  std::vector<glm::uvec3> links;
  /// The sources that each piece uses.
  std::vector<std::vector<std::uint32_t>> piece_sources;
};

/// Normals will be smooth where they are at rest, and creases stay.
Deformable prepare_deformable(const MeshData& mesh, const std::stop_token& stop);

/// Moves an outline's origin and spheres to new positions of the sources.
void fit_outline(const std::vector<std::vector<std::uint32_t>>& piece_sources,
                 std::span<const float> positions, MeshOutline& outline);

}  // namespace oriel
