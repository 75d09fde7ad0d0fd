// Turns the blocks' primitive counts into running totals, and sizes the raster dispatch.
#include "shaders/geometry/compute/lists.glsl"

layout(local_size_x = 256) in;
#include "shaders/geometry/compute/prefix_sum.glsl"

void main() {
  uint share = (block_count + 255) / 256;
  uint first = min(gl_LocalInvocationID.x * share, block_count);
  uint last = min(first + share, block_count);
  uint own = 0;
  for (uint block = first; block < last; ++block) own = add_up_to_limit(own, blocks[block].end);
  uint total = prefix_sum(own);

  uint end = total - own;
  for (uint block = first; block < last; ++block) {
    end += blocks[block].end;
    blocks[block].end = end;
  }
  if (gl_LocalInvocationID.x == 255) {
    uint groups = (total + 63) / 64;
    uint rows = max((groups + 65534) / 65535, 1);
    counters = Counters((groups + rows - 1) / rows, rows, 1, total, 0);
  }
}
