// The drop or flake that covers most of each pixel, in one word. Coverage is in the high bits, so
// an atomic maximum finds it, in whatever order they are drawn.
//! option PRECIPITATION 1
#include "shaders/geometry/views.glsl"
#include "shaders/weather/records.glsl"

// Three mantissas of six bits, and an exponent of five.
uint pack_drop_color(vec3 radiance) {
  vec3 c = clamp(radiance, 0.0, 3e4);
  float exponent = clamp(floor(log2(max(max(c.r, c.g), max(c.b, 1e-9)))) + 17, 0.0, 31.0);
  uvec3 m = min(uvec3(c * exp2(22 - exponent) + 0.5), 63u);
  return m.r | m.g << 6 | m.b << 12 | uint(exponent) << 18;
}

uint pack_drop_cover(float cover) { return uint(511 * sqrt(min(cover, 1.0))) << 23; }

layout(std430, binding = kDropStorage) restrict buffer Drops { uint drops[]; };

int drop_index(ivec3 texel) {
  return (texel.z * int(view.size.y) + texel.y) * int(view.size.x) + texel.x;
}

// Alpha is premultiplied.
vec4 behind_drops(vec4 radiance, ivec3 here) {
  uint word = drops[drop_index(here)];
  vec3 color = vec3(uvec3(word, word >> 6, word >> 12) & 63u) * exp2(float(word >> 18 & 31u) - 22);
  float root = float(word >> 23) / 511;
  return radiance + root * root * (vec4(color, 1) - radiance);
}
