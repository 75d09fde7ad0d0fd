// Zeroes layers of an image. A data-centre GPU does this far sooner than its graphics units would.
#include "shaders/gl/bindings.glsl"

layout(local_size_x = 32, local_size_y = 8) in;

layout(binding = kTargetImage, r32ui) writeonly uniform uimage2DArray target;
layout(location = 0) uniform int first_layer;

void main() {
  imageStore(target, ivec3(gl_GlobalInvocationID) + ivec3(0, 0, first_layer), uvec4(0));
}
