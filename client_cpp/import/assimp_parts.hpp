#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "client_cpp/import/model.hpp"

struct aiScene;

namespace oriel {

/// Which of the vertices' arrays to keep, besides positions.
struct PartOptions {
  bool normals = true;
  bool colors_and_uv = true;
};

/// Adds the scene's triangles below node 0, as few nodes as can be: one for each material, and one
/// for each use of a large mesh that is repeated. `materials` has the model's for each of the
/// scene's.
void add_parts(const aiScene& scene, std::span<const std::optional<std::size_t>> materials,
               PartOptions options, Model& model);

}  // namespace oriel
