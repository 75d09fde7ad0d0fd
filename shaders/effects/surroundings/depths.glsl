// The t of each pixel's surface, by itself. Scattered reads of it touch a quarter of the memory
// that those of the surface buffer would.
#include "shaders/effects/bindings.glsl"
#include "shaders/geometry/views.glsl"

// Where there is no surface. Its square is infinite.
const float kNoDepth = 1e30;

layout(binding = kThirdInputUnit) uniform sampler2DArray surveyed_depths;

// `pixel` is whole. There is no surface outside the picture.
float surveyed_depth(vec2 pixel, int camera) {
  vec2 place = (pixel + 0.5) * (1 / view.size);
  float t = textureLod(surveyed_depths, vec3(place, camera), 0).x;
  return max(abs(place.x - 0.5), abs(place.y - 0.5)) < 0.5 ? t : kNoDepth;
}
