// A surface buffer with only the nearest blended surface of each pixel.
//! checked only as a whole
#include "shaders/geometry/blend_lists.glsl"
#include "shaders/gl/screen_pass.glsl"

UINT_OUTPUT(0, nearest);

void run(ivec3 here) {
  Hit hit = blended_behind(first_blended(here), Hit(0u, 0u, 0u, -3e38));
  WRITE(nearest, hit.instance != kNothing ? pack_hit(hit) : uvec4(0));
}
