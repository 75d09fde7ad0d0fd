// Copies rows between textures. A data-centre GPU does this far sooner than its graphics units
// would.
//! option WORDS 1
#include "shaders/effects/bindings.glsl"

layout(local_size_x = 32, local_size_y = 8) in;

#if WORDS
layout(binding = kFirstInputUnit) uniform usampler2DArray source;
layout(binding = 0) writeonly uniform uimage2DArray target;
#else
layout(binding = kFirstInputUnit) uniform sampler2DArray source;
layout(binding = 0) writeonly uniform image2DArray target;
#endif
// The first in the source and in the target, how many, and the target's first layer.
layout(location = 0) uniform ivec4 rows;

void main() {
  ivec3 at = ivec3(gl_GlobalInvocationID);
  if (at.x >= imageSize(target).x || at.y >= rows.z) return;
  imageStore(target, at + ivec3(0, rows.yw), texelFetch(source, at + ivec3(0, rows.x, 0), 0));
}
