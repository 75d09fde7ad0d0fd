#include "shaders/geometry/hit.glsl"
#include "shaders/lighting/shading.glsl"

// The sky's slow gradient would show as bands in eight bits. A 4x4 Bayer pattern, in bytes.
float background_dither(ivec3 here) {
  int mixed = here.x ^ here.y;
  int rank = (mixed & 1) * 8 + (here.y & 1) * 4 + (mixed & 2) + (here.y >> 1 & 1);
  return hit_at(here).instance == kNothing ? shading.background_dither * (rank - 7.5) / 16 : 0;
}
