// Draws a meter's bins over the picture.
#include "shaders/effects/picture.glsl"

layout(binding = kHistogramUnit) uniform sampler2DArray histogram_bins;

vec4 histogram(vec4 shown, vec2 pixel, int camera) {
  // In stops.
  const float darkest = -10;
  const float range = 16;
  vec2 size = picture_size();
  vec2 box = max(floor(min(size.x, 1.8 * size.y) * vec2(0.32, 0.11)), 1.0);
  vec2 at = (vec2(pixel.x + 0.5, size.y - pixel.y - 0.5) - floor(0.03 * size.y)) / box;
  if (any(notEqual(floor(at), vec2(0)))) return shown;

  float stop = darkest + range * at.x;
  float height = texelFetch(histogram_bins, ivec3(4 * (stop + 16), 0, camera), 0).x;
  vec3 color = at.y < 0.95 * sqrt(height) ? vec3(stop < 0 ? 0.9 : 0.6) : 0.2 * shown.rgb * shown.a;
  bool marked = min(abs(stop), abs(stop - log2(0.18))) <= 0.5 * range / box.x;
  return vec4(marked ? vec3(1, 0.6, 0.1) : color, 1);
}
