// Turns the blocks' primitive counts into running totals, and sizes the raster dispatches. A group
// takes one list.
#include "shaders/geometry/compute/lists.glsl"

layout(local_size_x = 512) in;
#include "shaders/geometry/compute/prefix_sum.glsl"

// Enough to keep the largest GPUs busy.
const uint kThreads = 1u << 17u;

List list_of(uint list, uint primitives) {
  // Reading a mask is slow, and the whole dispatch waits for its slowest thread.
  uvec2 most = list == kSeeThroughList ? uvec2(4, 64) : uvec2(16, 128);  // rounds and samples
  uint spread_bits = clamp(findMSB(kThreads / max(primitives, 1u)), 0, 5);
  uint rounds = clamp(primitives / (4 * kThreads), 1u, most.x);
  // With more primitives to keep the device busy, one thread may take longer over its own.
  uint small_area = clamp(primitives >> 12u, 32u, most.y) << spread_bits;
  uint groups = ((primitives << spread_bits) + 64 * rounds - 1) / (64 * rounds);
  uint rows = max((groups + 65534) / 65535, 1);
  return List((groups + rows - 1) / rows, rows, 1, primitives, spread_bits, rounds, small_area);
}

void main() {
  uint list = gl_WorkGroupID.x;
  uint share = (block_count + gl_WorkGroupSize.x - 1) / gl_WorkGroupSize.x;
  uint first = list * block_count + gl_LocalInvocationID.x * share;
  uint last = min(first + share, (list + 1) * block_count);
  uint own = 0;
  for (uint block = first; block < last; ++block) {
    own = min(own + blocks[block].end, kMaxPrimitives);
  }
  uint total = prefix_sum(uvec2(own, 0)).x;

  uint end = total - own;
  for (uint block = first; block < last; ++block) {
    end += blocks[block].end;
    blocks[block].end = end;
  }
  if (gl_LocalInvocationID.x == gl_WorkGroupSize.x - 1) {
    counters.lists[list] = list_of(list, total);
    if (list == 0) counters.queued = uint[2](0, 0);
  }
}
