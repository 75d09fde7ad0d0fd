// Shifts the picture by ripples that rise.
#include "shaders/atmosphere/noise.glsl"
#include "shaders/effects/picture.glsl"
#include "shaders/geometry/hit.glsl"
#include "shaders/gl/screen_pass.glsl"

// In cells of noise.
layout(location = 1) uniform float phase;

FLOAT_OUTPUT(0, shifted);

// The more hot air lies before a surface, the more it shimmers.
float hot_air_before(vec2 pixel, int camera) {
  Hit hit = hit_at(ivec3(clamp(round(pixel), vec2(0), view.size - 1), camera));
  if (hit.instance == kNothing) return 1.0;
  return clamp(hit.t / max(settings.heat_haze_distance, 1e-12), 0.0, 1.0);
}

void run(ivec3 here) {
  vec2 pixel = vec2(here.xy);
  vec3 p = vec3(pixel * vec2(0.6, 1) * (settings.heat_haze_frequency / view.size.y), phase);
  p.y += 2 * phase;
  uint seed = uint(settings.heat_haze_seed);
  vec2 ripple = 2 * vec2(smooth_noise(p, seed), smooth_noise(p + 0.5, ~seed)) - 1;
  ripple.x *= 0.5;
  float height = (1 - place_of(pixel).y) / max(settings.heat_haze_max_y, 1e-9);
  vec2 shift = ripple * (0.01 * settings.heat_haze_strength * view.size.y *
                         (1 - smoothstep(0.6, 1.0, height)));
  // What is near must not be smeared over what is far.
  shift *= min(hot_air_before(pixel, here.z), hot_air_before(pixel + shift, here.z));
  WRITE(shifted,
        shift == vec2(0) ? texelFetch(picture, here, 0) : picture_at(pixel + shift, here.z));
}
