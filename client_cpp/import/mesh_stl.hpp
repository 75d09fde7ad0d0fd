#pragma once

#include <string_view>

#include "client_cpp/import/mesh_file.hpp"

namespace oriel {

/// Adds the triangles of an STL file to `file`, and nothing else of it. Its normals are only those
/// of its faces, which would keep the renderer from smoothing it, and often not even numbers. The
/// two bytes that some programs use for a colour hold litter in others.
void read_stl(const std::filesystem::path& path, std::string_view content,
              const MeshFileOptions& options, MeshFile& file);

}  // namespace oriel
