#pragma once

#include <filesystem>

#include "client_cpp/import/import.hpp"

namespace oriel {

/// A robot, with every joint at 0. A xacro file is refused, with the way to expand it.
Model import_urdf(const std::filesystem::path& path, const ImportOptions& options);

}  // namespace oriel
