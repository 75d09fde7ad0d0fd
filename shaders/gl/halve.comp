// Makes one level of a texture from the one before.
#include "shaders/gl/bindings.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

layout(binding = kSourceUnit) uniform sampler2DArray source;
layout(binding = kTargetImage) writeonly uniform image2DArray target;
layout(location = 0) uniform float source_level;

void main() {
  ivec3 here = ivec3(gl_GlobalInvocationID);
  ivec2 size = imageSize(target).xy;
  if (any(greaterThanEqual(here.xy, size))) return;
  imageStore(target, here, textureLod(source, vec3((here.xy + 0.5) / size, here.z), source_level));
}
