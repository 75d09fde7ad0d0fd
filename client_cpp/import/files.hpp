#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "protocol/array.hpp"

namespace oriel {

/// All of a regular file, aligned for any number. Throws an `Error` whose path is the file's.
Bytes read_file(const std::filesystem::path& path);

inline std::string_view as_text(const Bytes& bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// With its dot, in lower case.
std::string lower_extension(const std::filesystem::path& path);

}  // namespace oriel
