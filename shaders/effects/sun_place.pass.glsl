// One texel for each camera: the pixel that sees the sun, and how much of the sun is in sight.
#include "shaders/effects/common.glsl"
#include "shaders/effects/projection.glsl"
#include "shaders/gl/screen_pass.glsl"

FLOAT_OUTPUT(0, sun);

void run(ivec3 here) {
  const int taps = 32;
  vec3 direction = -settings.sun_direction / brightest(abs(settings.sun_direction));
  vec3 found = find_pixel(direction, view.size / 2, 12);
  bool shines = settings.sun_enabled && view.orthographic == 0 && found.z > 0;
  float seen = 0;
  for (int i = 0; i < taps && shines; ++i) {
    float radius = 0.01 * view.size.y * sqrt((i + 0.5) / taps);
    vec2 pixel = found.xy + radius * vec2(cos(2.39996 * i), sin(2.39996 * i));
    if (in_picture(pixel) && hit_at(ivec3(round(pixel), here.z)).instance == kNothing) ++seen;
  }
  WRITE(sun, vec4(seen > 0 ? found.xy : vec2(0), seen / taps, 0));
}
