// The level of shadow tile whose texels are about as wide as a pixel at depth t.
#include "shaders/geometry/views.glsl"

int shadow_level(float t, float scale) {
  precise float width = (view.orthographic != 0 ? 1 : t) * scale;
  return int(floatBitsToUint(width) >> 23) - 127;
}

int shadow_level(float t) { return shadow_level(t, view.shadow_scale); }
