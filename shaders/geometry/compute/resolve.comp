// Turns each sample's nearest primitive into a texel of the surface buffer, and forgets it.
#include "shaders/geometry/compute/nearest.glsl"
#include "shaders/geometry/compute/primitive.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

layout(std430, binding = kNearestStorage) restrict buffer Nearest { uvec2 nearest[]; };
layout(binding = kTargetImage) writeonly uniform uimage2DArray surfaces;
layout(location = 1) uniform int first_view;
// Which share of the primitives is resolved, and of how many.
layout(location = 2) uniform uvec2 share;

void main() {
  ivec3 texel = ivec3(gl_GlobalInvocationID) + ivec3(0, 0, first_view);
  select_view(texel.z);
  if (any(greaterThanEqual(vec2(texel.xy), view.size))) return;
  uint index = nearest_index(texel);
  uvec2 found = nearest[index];
  uint own_share = found.x == kNothing ? 0u : found.x / (counters.primitives / share.y + 1u);
  if (own_share != share.x) return;
  nearest[index] = uvec2(kNothing);
  Hit hit = Hit(kNothing, 0, 0, 0);
  if (found.x != kNothing) {
    hit = complete_hit(primitive_at(found.x), texel.xy, uintBitsToFloat(found.y) + view.near);
  }
  imageStore(surfaces, texel, pack_hit(hit));
}
