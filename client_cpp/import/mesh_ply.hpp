#pragma once

#include <string_view>

#include "client_cpp/import/mesh_file.hpp"

namespace oriel {

/// Adds the parts of a PLY file to `file`. This is not left to assimp, whose reader (5.2) crashes
/// or hangs on a file that is cut short, and misreads a whole one whose data start with byte 10.
void read_ply(const std::filesystem::path& path, std::string_view content,
              const MeshFileOptions& options, MeshFile& file);

}  // namespace oriel
