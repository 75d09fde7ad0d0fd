#pragma once

#include "client_cpp/import/import.hpp"

namespace oriel {

/// The <materialRaytrace> elements of any XML file, each on a ball. docs/povray.md has the format.
Model import_povray_materials(const std::filesystem::path& path, const ImportOptions& options);

}  // namespace oriel
