#include "shaders/effects/surroundings/sampling.glsl"
#include "shaders/geometry/hit.glsl"
#include "shaders/lighting/shading.glsl"

// The sky's slow gradient would show as bands in eight bits. A 4x4 Bayer pattern, in bytes.
float background_dither(ivec3 here) {
  int rank = turn_of(here.xy);
  return hit_at(here).instance == kNothing ? shading.background_dither * (rank - 7.5) / 16 : 0;
}
