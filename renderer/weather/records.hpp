#pragma once

#include <cmath>

#include "renderer/shared_glsl.hpp"

namespace oriel {

namespace glsl {
#include "shaders/weather/records.glsl"
}

inline glsl::Clock clock_at(double time, double period) {
  const double periods = std::floor(time / period);
  return {static_cast<std::uint32_t>(static_cast<std::int64_t>(std::fmod(periods, 0x1p32))),
          static_cast<float>(time / period - periods)};
}

}  // namespace oriel
