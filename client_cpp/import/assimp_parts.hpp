#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "client_cpp/import/model.hpp"

struct aiScene;

namespace oriel {

/// Adds the scene's triangles below node 0, as few nodes as can be: one for each material, and one
/// for each use of a large mesh that is repeated. `materials` has the model's for each of the
/// scene's. `bare` ones have only positions.
void add_parts(const aiScene& scene, std::span<const std::optional<std::size_t>> materials,
               bool bare, Model& model);

}  // namespace oriel
