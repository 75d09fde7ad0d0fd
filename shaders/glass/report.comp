// Counts the pixels that see glass, and their paths. A thread takes a short column.
#include "shaders/glass/sums.glsl"

layout(local_size_x = 64) in;

layout(location = 0) uniform int rows;

void main() {
  ivec3 size = imageSize(path_sums);
  ivec3 here = ivec3(gl_GlobalInvocationID) * ivec3(1, rows, 1);
  uint pixels = 0;
  uint converged = 0;
  uint total = 0;
  uvec2 range = uvec2(~0u, 0);
  for (int end = min(here.y + rows, size.y); here.x < size.x && here.y < end; ++here.y) {
    vec4 sum = imageLoad(path_sums, here);
    uint count = uint(abs(sum.a));
    if (count == 0) continue;
    ++pixels;
    if (has_converged(sum, imageLoad(path_squares, here).x)) ++converged;
    total += count;
    range = uvec2(min(range.x, count), max(range.y, count));
  }
  if (pixels == 0) return;
  atomicAdd(report.pixels, pixels);
  atomicAdd(report.converged, converged);
  atomicMin(report.fewest, range.x);
  atomicMax(report.most, range.y);
  if (atomicAdd(report.total_low, total) + total < total) atomicAdd(report.total_high, 1u);
}
