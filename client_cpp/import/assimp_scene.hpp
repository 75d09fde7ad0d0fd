#pragma once

#include <string_view>

#include "client_cpp/import/mesh_file.hpp"

namespace oriel {

/// Adds the parts of an OBJ, DAE or FBX file to `file`.
void read_with_assimp(const std::filesystem::path& path, std::string_view content,
                      const MeshFileOptions& options, MeshFile& file);

}  // namespace oriel
