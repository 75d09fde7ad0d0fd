#include "shaders/effects/surroundings/depths.glsl"
#include "shaders/geometry/hit.glsl"
#include "shaders/gl/screen_pass.glsl"

FLOAT_OUTPUT(0, depth);

void run(ivec3 here) {
  Hit hit = hit_at(here);
  WRITE(depth, vec4(hit.instance == kNothing ? kNoDepth : hit.t));
}
