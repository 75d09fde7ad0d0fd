#pragma once

#include <bit>
#include <glm/vec2.hpp>
#include <glm/vec4.hpp>

#include "renderer/geometry/lanes.hpp"

namespace oriel {

/// As `glm::packUnorm2x16` gives for each half, without its calls into libm.
inline glm::uvec2 packed_color(const glm::vec4& color) {
  Four scaled = std::bit_cast<Four>(color);
  scaled = scaled > 0 ? scaled : 0;
  scaled = (scaled < 1 ? scaled : 1) * 65535;
  FourInts whole = __builtin_convertvector(scaled, FourInts);
  whole -= scaled - __builtin_convertvector(whole, Four) >= 0.5F;
  const auto words = std::bit_cast<glm::uvec4>(whole);
  return {words.r | words.g << 16, words.b | words.a << 16};
}

}  // namespace oriel
