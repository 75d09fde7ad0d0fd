#pragma once

#include "client_cpp/import/import.hpp"

namespace oriel {

/// Reads glTF 2.0, as JSON or as GLB. An error's path is the place in the file.
Model import_gltf(const std::filesystem::path& path, const ImportOptions& options);

/// The same for a robot's mesh: a primitive with no material gets none, in place of glTF's default.
Model import_gltf_part(const std::filesystem::path& path);

}  // namespace oriel
