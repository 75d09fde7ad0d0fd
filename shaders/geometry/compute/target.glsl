// Where the raster dispatches leave the nearest surface of each sample.
#include "shaders/geometry/compute/nearest.glsl"

#if WIDE_ATOMICS
layout(std430, binding = kNearestStorage) restrict buffer Nearest { uint64_t nearest[]; };
#else
layout(std430, binding = kNearestStorage) restrict buffer Nearest { uvec2 nearest[]; };
#endif
layout(binding = kTargetImage, r32ui) uniform restrict uimage2DArray shadow_tiles;

// Without wide atomics everything is drawn twice: for the least depth, then for who has it.
layout(location = 2) uniform bool second_round;

// Whether a nearer surface is there already, so that no mask need be read. In a forest most leaves
// are. What is read may be stale, which only costs time.
bool is_beaten(ivec3 texel, float t) {
#if PASS == 3
  return imageLoad(shadow_tiles, texel).x >= floatBitsToUint(clamp(buffer_depth(t), 0.0, 1.0));
#elif PASS == 1 || PASS == 4
  return false;
#elif WIDE_ATOMICS
  return unpackUint2x32(nearest[nearest_index(texel)]).y < floatBitsToUint(t - view.near);
#else
  return nearest[nearest_index(texel)].y < floatBitsToUint(t - view.near);
#endif
}

void keep_if_nearest(ivec3 texel, float t, uint number) {
  if (PASS == kShadowPass) {
    imageAtomicMax(shadow_tiles, texel, floatBitsToUint(clamp(buffer_depth(t), 0.0, 1.0)));
    return;
  }
  uint index = nearest_index(texel);
  uint depth = floatBitsToUint(t - view.near);
#if WIDE_ATOMICS
  atomicMin(nearest[index], packUint2x32(uvec2(number, depth)));
#else
  if (!second_round) {
    atomicMin(nearest[index].y, depth);
  } else if (nearest[index].y == depth) {
    atomicMin(nearest[index].x, number);
  }
#endif
}
