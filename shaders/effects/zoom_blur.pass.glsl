#include "shaders/effects/picture.glsl"
#include "shaders/gl/screen_pass.glsl"

FLOAT_OUTPUT(0, blurred);

void run(ivec3 here) {
  vec2 inward = pixel_at(settings.zoom_blur_center) - vec2(here.xy);
  float inner = settings.zoom_blur_inner_radius * view.size.y;
  float outside = max(1 - inner / max(length(inward), 1e-6), 0.0);
  WRITE(blurred,
        picture_along(vec2(here.xy), inward * outside * settings.zoom_blur_strength, here));
}
