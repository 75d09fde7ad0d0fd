// The level of shadow tile whose texels are about as wide as a pixel at depth t.
#include "shaders/geometry/views.glsl"

int shadow_level(float t) {
  precise float width = (view.orthographic != 0 ? 1 : t) * view.shadow_scale;
  return int(floatBitsToUint(width) >> 23) - 127;
}
