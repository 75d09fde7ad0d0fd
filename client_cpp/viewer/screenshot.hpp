#pragma once

#include <filesystem>

#include "client_cpp/frame.hpp"

namespace oriel::viewer {

/// Writes a PNG file in the working folder, named after the time, and numbered if that is taken.
std::filesystem::path save_screenshot(const Frame& frame);

}  // namespace oriel::viewer
