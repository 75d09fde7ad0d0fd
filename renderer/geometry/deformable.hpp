#pragma once

#include <algorithm>
#include <stop_token>
#include <vector>

#include "renderer/geometry/prepared_mesh.hpp"

namespace oriel {

/// From `first` to before `end`. It starts out empty.
struct IndexRange {
  std::uint32_t first = ~0U;
  std::uint32_t end = 0;

  void add(const IndexRange& other) {
    first = std::min(first, other.first);
    end = std::max(end, other.end);
  }
};

/// What follows from which sources. Blocks are those of `changed_blocks`.
struct Dependents {
  /// The sources that each piece uses, and their blocks.
  std::vector<std::vector<std::uint32_t>> piece_sources;
  std::vector<std::vector<std::uint32_t>> piece_blocks;
  /// For each block: around the vertices whose positions or normals it decides.
  std::vector<IndexRange> block_vertices;
};

/// A mesh whose nodes set their own vertices or scalars. It has no levels of detail. Its "sources"
/// are the vertices as the client numbers them, which welding splits at creases.
struct Deformable {
  PreparedMesh rest;
  /// For each vertex: its source, and the first and the number of the rows that its normal sums.
  /// Those rows follow, each with the sources of a face.
  std::vector<glm::uvec3> links;
  Dependents dependents;

  IndexRange all_vertices() const { return {0, static_cast<std::uint32_t>(rest.vertices.size())}; }
};

/// Normals will be smooth where they are at rest, and creases stay.
Deformable prepare_deformable(const MeshData& mesh, const std::stop_token& stop);

}  // namespace oriel
