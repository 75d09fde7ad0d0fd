#pragma once

#include <array>
#include <cmath>
#include <cstddef>

namespace oriel {

/// The linear value of each sRGB byte.
inline const std::array<float, 256>& srgb_table() {
  static const auto table = [] {
    std::array<float, 256> linear{};
    for (std::size_t byte = 0; byte < linear.size(); ++byte) {
      const double x = static_cast<double>(byte) / 255;
      linear[byte] =
          static_cast<float>(x <= 0.04045 ? x / 12.92 : std::pow((x + 0.055) / 1.055, 2.4));
    }
    return linear;
  }();
  return table;
}

}  // namespace oriel
