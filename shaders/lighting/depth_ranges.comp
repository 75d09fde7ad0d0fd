// The depths that a camera sees in each square block of its pixels, from which the CPU works out
// the shadow tiles that it needs. A thread takes some columns of a block or, with ROWS, a part of
// one.
//! option BLENDING 1
//! option BLOCK 32 64
//! option ROWS 8
#include "shaders/geometry/blend_lists.glsl"
#include "shaders/lighting/shadow_level.glsl"

const int kSide = BLOCK == 0 ? 32 : BLOCK;

// Eight are one vector of llvmpipe's, which then reads the block in order. With lists to walk as
// well, its loops might reach their limit.
layout(local_size_x = ROWS == 0 && BLENDING == 0 ? 8 : kSide,
       local_size_y = ROWS == 0 ? 1 : ROWS) in;

// The bits of the least and greatest depth; and bit n % 32 for each shadow level n in use.
layout(std430, binding = kResultStorage) writeonly buffer Result { uvec4 ranges[]; };

layout(location = 0) uniform int layer_count;

shared uint least;
shared uint greatest;
shared uint levels;

void include(Hit hit, inout uvec3 range) {
  if (hit.instance == kNothing) return;
  uint bits = floatBitsToUint(hit.t - view.near) & 0x7fffffffu;
  range = uvec3(min(range.x, bits), max(range.y, bits), range.z | 1u << (shadow_level(hit.t) & 31));
}

void include_sample(ivec3 texel, inout uvec3 range) {
  include(hit_at(texel), range);
#if BLENDING
  uint entry = first_blended(texel);
  if (entry != 0) {
    do {
      include(blended_hit(entry), range);
    } while ((entry = next_blended(entry)) != 0);
  }
#endif
}

void main() {
  if (gl_LocalInvocationIndex == 0) {
    least = kNothing;
    greatest = 0;
    levels = 0;
  }
  barrier();

  select_view(gl_WorkGroupID.z);
  ivec2 first = ivec2(gl_WorkGroupID.xy * kSide + gl_LocalInvocationID.xy);
  uvec3 range = uvec3(kNothing, 0, 0);
  for (int layer = int(gl_WorkGroupID.z); layer < layer_count; layer += int(gl_NumWorkGroups.z)) {
    for (int y = 0; y < kSide; y += int(gl_WorkGroupSize.y)) {
      for (int x = 0; x < kSide; x += int(gl_WorkGroupSize.x)) {
        include_sample(ivec3(min(first + ivec2(x, y), ivec2(view.size) - 1), layer), range);
      }
    }
  }
  atomicMin(least, range.x);
  atomicMax(greatest, range.y);
  atomicOr(levels, range.z);
  barrier();

  if (gl_LocalInvocationIndex == 0) {
    uvec3 id = gl_WorkGroupID;
    ranges[(id.z * gl_NumWorkGroups.y + id.y) * gl_NumWorkGroups.x + id.x] =
        uvec4(least, greatest, levels, 0);
  }
}
