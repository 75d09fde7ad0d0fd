// Include after the work group's size is declared.
#include "shaders/geometry/compute/records.glsl"

// Rounds take turns at the two, so that one barrier will do for each.
shared uvec2 partial_sums[2][gl_WorkGroupSize.x];

// The sum of `value` over this thread and those before it in the group, up to kMaxPrimitives.
// A barrier must come before the next call.
uvec2 prefix_sum(uvec2 value) {
  uint thread = gl_LocalInvocationID.x;
  for (uint stride = 1, turn = 0; stride < gl_WorkGroupSize.x; stride *= 2, turn ^= 1u) {
    partial_sums[turn][thread] = value;
    barrier();
    if (thread >= stride) value = min(value + partial_sums[turn][thread - stride], kMaxPrimitives);
  }
  return value;
}
