#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "client_cpp/import/assimp_input.hpp"

struct aiScene;

namespace oriel {

/// Adds the materials that the scene's meshes use, and their maps, to `file`. For each of the
/// scene's materials it gives the model's, or none where the file has none.
std::vector<std::optional<std::size_t>> add_materials(const aiScene& scene,
                                                      const AssimpInput& input,
                                                      const std::filesystem::path& path,
                                                      TextureSearch& search, MeshFile& file);

}  // namespace oriel
