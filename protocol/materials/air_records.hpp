#pragma once

#include <algorithm>
#include <cstdint>
#include <glm/glm.hpp>

namespace oriel {
namespace glsl {

using glm::abs, glm::clamp, glm::exp, glm::max, glm::min, glm::sqrt;
using glm::mat3x4, glm::vec2, glm::vec3, glm::vec4;
using uint = std::uint32_t;

#include "shaders/gl/dialect.glsl"
// Which these use.
#include "shaders/atmosphere/gases.glsl"
#include "shaders/atmosphere/records.glsl"

static_assert(sizeof(Sky) % 16 == 0 && sizeof(Air) % 16 == 0 && sizeof(FogVolume) % 16 == 0);

}  // namespace glsl

/// How far a pattern that moves at a rate has come, within its period. It is reduced in double
/// precision, so that the motion stays smooth in a run of any length.
inline float phase_at(double time, double rate, double period = glsl::kNoisePeriod) {
  return static_cast<float>(period * glm::fract(std::clamp(time, -1e15, 1e15) * rate / period));
}

}  // namespace oriel

#include "shaders/gl/end_dialect.hpp"
