#pragma once

#include "renderer/shared_glsl.hpp"

namespace oriel::glsl {

#include "shaders/glass/records.glsl"

static_assert(sizeof(Fork) == 4 * sizeof(vec4) && sizeof(Landing) == 4 * sizeof(vec4));
static_assert(sizeof(Body) == sizeof(vec4) * kBodyTexels &&
              sizeof(WorldTrees) == sizeof(vec4) * kWorldTexels);

}  // namespace oriel::glsl
