#pragma once

#include <array>
#include <cmath>
#include <cstddef>

namespace oriel {

/// For a value from 0 to 1.
inline double decode_srgb(double x) {
  return x <= 0.04045 ? x / 12.92 : std::pow((x + 0.055) / 1.055, 2.4);
}

/// The linear value of each sRGB byte.
inline const std::array<float, 256>& srgb_table() {
  static const auto table = [] {
    std::array<float, 256> linear{};
    for (std::size_t byte = 0; byte < linear.size(); ++byte) {
      linear[byte] = static_cast<float>(decode_srgb(static_cast<double>(byte) / 255));
    }
    return linear;
  }();
  return table;
}

}  // namespace oriel
