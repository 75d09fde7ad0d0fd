#pragma once

#include <filesystem>

#include "protocol/resources.hpp"

namespace oriel {

/// The radiance in a Radiance HDR or OpenEXR file, or in an 8-bit image, which is taken as sRGB.
/// The content tells the format. Throws an `Error` whose path is the file's.
TexturePtr read_environment(const std::filesystem::path& path);

}  // namespace oriel
