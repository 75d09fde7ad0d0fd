#pragma once

#include <filesystem>
#include <string>

#include "protocol/array.hpp"

namespace oriel {

/// All of a regular file, aligned for any number. Throws an `Error` whose path is the file's.
Bytes read_file(const std::filesystem::path& path);

/// With its dot, in lower case.
std::string lower_extension(const std::filesystem::path& path);

}  // namespace oriel
