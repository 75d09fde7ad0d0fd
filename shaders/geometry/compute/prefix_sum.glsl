// Include after the work group's size is declared.
#include "shaders/geometry/compute/records.glsl"

shared uint partial_sums[gl_WorkGroupSize.x];

uint add_up_to_limit(uint a, uint b) { return min(a + b, kMaxPrimitives); }

// The sum of `value` over this thread and those before it in the group.
uint prefix_sum(uint value) {
  uint thread = gl_LocalInvocationID.x;
  for (uint stride = 1; stride < gl_WorkGroupSize.x; stride *= 2) {
    partial_sums[thread] = value;
    barrier();
    if (thread >= stride) value = add_up_to_limit(value, partial_sums[thread - stride]);
    barrier();
  }
  return value;
}
