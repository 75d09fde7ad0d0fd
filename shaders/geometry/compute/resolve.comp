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

// A thread takes all samples of a pixel, which mostly see the same primitive.
void main() {
  ivec3 texel = ivec3(gl_GlobalInvocationID) + ivec3(0, 0, first_view);
  select_view(texel.z);
  if (any(greaterThanEqual(vec2(texel.xy), view.size))) return;
  uint number = kNothing;
  Entry entry;
  Primitive primitive;
  Triangle triangle;
  uvec2 next = nearest[nearest_index(texel)];
  for (uint i = 0; i < sample_count; ++i, texel.z += int(view_stride)) {
    uvec2 found = next;
    if (i + 1 < sample_count) next = nearest[nearest_index(texel + ivec3(0, 0, view_stride))];
    if (!is_in_share(found.x)) continue;
    Hit hit = Hit(kNothing, 0, 0, 0);
    if (found.x != kNothing) {
      nearest[nearest_index(texel)] = uvec2(kNothing);
      select_view(texel.z);
      if (found.x != number) {
        number = found.x;
        entry = Entry(uint(number >= first_of_list(1)) + uint(number >= first_of_list(2)), 0, 0);
        seek(entry, number - first_of_list(entry.list));
        primitive = primitive_at(entry);
        if (entry.list != kShapeList) {
          triangle = triangle_at(primitive.instance, primitive.look, primitive.face);
        }
      }
      float t = uintBitsToFloat(found.y) + view.near;
      hit = entry.list != kShapeList ? hit_on(primitive, triangle, texel.xy, t)
                                     : hit_on(primitive, placed_shape(primitive), texel.xy, t);
    }
    imageStore(surfaces, texel, pack_hit(hit));
  }
}
