#pragma once

#include "client_cpp/import/import.hpp"

namespace oriel {

/// Adds the area lights and reflection probes of the `rayrai_lights` and `rayrai_probes` files
/// beside a model, if there are any. An error's path is the place in that file.
void add_sidecars(Model& model, const std::filesystem::path& path, const ImportOptions& options);

}  // namespace oriel
