#pragma once

#include <cmath>

#include "renderer/shared_glsl.hpp"

namespace oriel::glsl {

#include "shaders/annotations/records.glsl"

static_assert(sizeof(Page) == 32 && sizeof(Mark) == 32 && sizeof(GridRecord) == 80);

}  // namespace oriel::glsl
