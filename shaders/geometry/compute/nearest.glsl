// The nearest primitive of each sample: its depth beyond the near plane in the high word, and its
// number in the low one. All ones means none.
#include "shaders/geometry/views.glsl"

uint nearest_index(ivec3 texel) {
  return (texel.z * int(view.size.y) + texel.y) * int(view.size.x) + texel.x;
}
