#pragma once

#include <cstddef>
#include <vector>

#include "schemas/settings.hpp"

namespace oriel {

/// The settings as the struct of the generated schemas/settings.glsl, laid out by std140. Lengths
/// in pixels are multiplied by `pixel_scale`.
std::vector<std::byte> settings_block(const Settings& settings, float pixel_scale);

}  // namespace oriel
