#pragma once

#include <filesystem>

#include "protocol/resources.hpp"

namespace oriel::inline client {

/// A .cube file's table, of one or three dimensions, for the setting "color_grade.lut". It maps
/// display values from 0 to 1, and what it gives is held to that range.
TexturePtr read_cube(const std::filesystem::path& path);

}  // namespace oriel::inline client
