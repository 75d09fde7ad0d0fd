// The nearest primitive of each sample: its depth beyond the near plane in the high word, and its
// number in the low one. All ones means none.
#include "shaders/geometry/views.glsl"

// That of every view, in integers, which a GPU is slow to convert to.
layout(location = 6) uniform ivec2 target_size;

uint nearest_index(ivec3 texel) {
  return (texel.z * target_size.y + texel.y) * target_size.x + texel.x;
}
