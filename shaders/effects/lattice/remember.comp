// Copies each instance's pose and id, for carry.pass.glsl.
#include "shaders/geometry/tables.glsl"

layout(local_size_x = 256) in;

layout(binding = kTargetImage, rgba32ui) writeonly uniform uimageBuffer copy;
layout(location = 0) uniform uint count;

void main() {
  uint index = gl_GlobalInvocationID.y * gl_NumWorkGroups.x * 256 + gl_GlobalInvocationID.x;
  if (index >= count) return;
  Instance instance = instance_at(index);
  vec4 texels[3] = {vec4(instance.axis_x, instance.origin_x),
                    vec4(instance.axis_y, instance.origin_y),
                    vec4(instance.axis_z, instance.origin_z)};
  for (int i = 0; i < 3; ++i) imageStore(copy, 4 * int(index) + i, floatBitsToUint(texels[i]));
  imageStore(copy, 4 * int(index) + 3, uvec4(floatBitsToUint(instance.cell), look_at(index).id));
}
