// The depths that a camera sees in each square block of its pixels, from which the CPU works out
// the shadow tiles that it needs. A thread takes one column of a block or, with ROWS, a part of
// one.
//! option BLENDING 1
//! option BLOCK 32 64
//! option ROWS 8
#include "shaders/geometry/blend_lists.glsl"
#include "shaders/lighting/shadow_level.glsl"

layout(local_size_x = BLOCK == 0 ? 32 : BLOCK, local_size_y = ROWS == 0 ? 1 : ROWS) in;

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

void main() {
  if (gl_LocalInvocationIndex == 0) {
    least = kNothing;
    greatest = 0;
    levels = 0;
  }
  barrier();

  select_view(gl_WorkGroupID.z);
  int x = min(int(gl_GlobalInvocationID.x), int(view.size.x) - 1);
  int top = int(gl_WorkGroupID.y * gl_WorkGroupSize.x);
  uvec3 range = uvec3(kNothing, 0, 0);
  for (int layer = int(gl_WorkGroupID.z); layer < layer_count; layer += int(gl_NumWorkGroups.z)) {
    for (uint row = 0; row < gl_WorkGroupSize.x; row += gl_WorkGroupSize.y) {
      int y = min(top + int(row + gl_LocalInvocationID.y), int(view.size.y) - 1);
      include(hit_at(ivec3(x, y, layer)), range);
#if BLENDING
      for (uint entry = first_blended(ivec3(x, y, layer)); entry != 0;
           entry = next_blended(entry)) {
        include(blended_hit(entry), range);
      }
#endif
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
