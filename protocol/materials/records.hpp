#pragma once

#include <cstdint>
#include <glm/glm.hpp>

// The materials table as shaders read it. shaders/gl/dialect.glsl gives the rules.
namespace oriel::glsl {

using glm::max, glm::uvec4, glm::vec2, glm::vec3, glm::vec4;
using uint = std::uint32_t;

#include "shaders/materials/draw_records.glsl"
#include "shaders/materials/records.glsl"

static_assert(sizeof(MaterialRecord) == sizeof(vec4) * kMaterialTexels);
static_assert(sizeof(DrawRecord) == sizeof(vec4) * kDrawTexels);
static_assert(sizeof(MapRecord) == sizeof(vec4) * kMapTexels);

}  // namespace oriel::glsl

#include "shaders/gl/end_dialect.hpp"
