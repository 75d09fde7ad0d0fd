// Turns each sample's nearest primitive into a texel of the surface buffer, and forgets it.
#include "shaders/geometry/compute/nearest.glsl"
#include "shaders/geometry/compute/primitive.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

layout(std430, binding = kNearestStorage) restrict buffer Nearest { uvec2 nearest[]; };
layout(binding = kTargetImage) writeonly uniform uimage2DArray surfaces;
layout(location = 1) uniform int first_view;
// Which share of the primitives is resolved, and of how many.
layout(location = 2) uniform uvec2 share;

bool is_in_share(uint number) {
  if (share.y == 1) return true;
  uint primitives = first_of_list(kShapeList) + counters.lists[kShapeList].primitives;
  return share.x == (number == kNothing ? 0u : number / (primitives / share.y + 1u));
}

// A thread for each sample. One for all of a pixel's would fetch less, but takes twice as long.
void main() {
  uint layer = gl_WorkGroupID.z / sample_count + gl_WorkGroupID.z % sample_count * view_stride;
  ivec3 texel = ivec3(gl_GlobalInvocationID.xy, first_view + int(layer));
  select_view(texel.z);
  if (any(greaterThanEqual(texel.xy, target_size))) return;
  uvec2 found = nearest[nearest_index(texel)];
  if (!is_in_share(found.x)) return;
  Hit hit = Hit(kNothing, 0, 0, 0);
  if (found.x != kNothing) {
    nearest[nearest_index(texel)] = uvec2(kNothing);
    Entry entry =
        Entry(uint(found.x >= first_of_list(1)) + uint(found.x >= first_of_list(2)), 0, 0);
    seek(entry, found.x - first_of_list(entry.list));
    Primitive primitive = primitive_at(entry);
    float t = uintBitsToFloat(found.y) + view.near;
    if (entry.list == kShapeList) {
      hit = hit_on(primitive, placed_shape(primitive), texel.xy, t);
    } else {
      Triangle triangle = triangle_at(primitive.instance, primitive.look, primitive.face);
      hit = hit_on(primitive, triangle, texel.xy, t);
    }
  }
  imageStore(surfaces, texel, pack_hit(hit));
}
