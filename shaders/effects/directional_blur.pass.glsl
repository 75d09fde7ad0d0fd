#include "shaders/effects/picture.glsl"
#include "shaders/gl/screen_pass.glsl"

FLOAT_OUTPUT(0, blurred);

void run(ivec3 here) {
  vec2 span = settings.motion_blur_direction * settings.motion_blur_strength * view.size;
  WRITE(blurred, picture_along(vec2(here.xy) - span / 2, span, here));
}
