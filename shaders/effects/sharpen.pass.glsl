// Sharpens, but never beyond a pixel's neighbours, so that it leaves no halo.
#include "shaders/effects/picture.glsl"
#include "shaders/gl/screen_pass.glsl"

FLOAT_OUTPUT(0, sharpened);

void run(ivec3 here) {
  vec4 own = texelFetch(picture, here, 0);
  vec4 low = own;
  vec4 high = own;
  vec4 mean = vec4(0);
  for (int i = 0; i < 4; ++i) {
    ivec2 at = here.xy + (i < 2 ? ivec2(2 * i - 1, 0) : ivec2(0, 2 * i - 5));
    vec4 c = texelFetch(picture, ivec3(clamp(at, ivec2(0), ivec2(view.size) - 1), here.z), 0);
    low = min(low, c);
    high = max(high, c);
    mean += c / 4;
  }
  // Beside a bright light, a pixel would otherwise lose all that it has.
  vec4 change = clamp(own - mean, -own, own);
  WRITE(sharpened, clamp(own + settings.taa_sharpness * change, low, high));
}
