#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "protocol/mesh_points.hpp"
#include "protocol/resources.hpp"
#include "renderer/shared_glsl.hpp"

namespace oriel {

/// Triangles over vertices that are all different.
struct WeldedMesh {
  std::vector<glsl::Vertex> vertices;
  /// One for each vertex, if the mesh has tangents or more UV sets.
  std::vector<glsl::VertexExtras> extras;
  std::vector<std::uint32_t> faces;
  /// For each vertex, the one of the source that it came from.
  std::vector<std::uint32_t> sources;
  /// Closed, and wound outward in every connected part.
  bool solid = false;
};

/// Merges equal vertices, unless `keep_apart`. Where the mesh gives no normal, one is made that is
/// smooth across edges flatter than 35 degrees.
WeldedMesh weld(const MeshData& mesh, bool keep_apart);

}  // namespace oriel
