#pragma once

#include <filesystem>
#include <stop_token>

#include "renderer/geometry/prepared_mesh.hpp"

namespace oriel {

/// `prepare_rigid`, through files in a folder that are named by the mesh's hash. Small meshes, and
/// all if the folder is empty, skip it. The files take at most 4 GiB, and those unused the longest
/// go first. One that is damaged, or cannot be written, only costs the time to prepare again.
PreparedMesh prepare_through_cache(const std::filesystem::path& folder, const MeshData& mesh,
                                   const std::stop_token& stop);

}  // namespace oriel
