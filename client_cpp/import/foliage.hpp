#pragma once

#include <filesystem>

#include "client_cpp/import/model.hpp"

namespace oriel {

/// Takes materials with names such as "leaves" for foliage, and fits the wind's bending to the
/// meshes of all foliage. There, or in a folder of such a name, a material that says that it blends
/// but has no alpha becomes opaque.
void detect_foliage(Model& model, const std::filesystem::path& path);

}  // namespace oriel
