// From a primitive's number to its geometry, and from that to what a pixel's ray hits.
//! option ALL_FACES 1
//! option PASS 1 2 3
#include "shaders/geometry/compute/lists.glsl"
#include "shaders/geometry/shapes.glsl"
#include "shaders/geometry/triangle.glsl"

struct Primitive {
  uint index;  // of the instance
  uint face;   // for a shape, which of its surfaces
  bool back_faces;
  Instance instance;
  Look look;
};

// One list's primitive, and where its candidate is.
struct Entry {
  uint list;
  uint number;
  uint place;
};

// Numbers that settle ties count on through the lists.
uint first_of_list(uint list) {
  return (list > 0 ? counters.lists[0].primitives : 0) +
         (list > 1 ? counters.lists[1].primitives : 0);
}

uint block_of(Entry entry) { return entry.list * block_count + entry.place / kBlockSize; }

uint number_in_block(Entry entry) {
  return entry.number - (entry.place >= kBlockSize ? blocks[block_of(entry) - 1].end : 0);
}

// Moves on to a primitive that is no earlier. It is often of the same candidate or block.
void seek(inout Entry entry, uint number) {
  entry.number = number;
  uint block = block_of(entry);
  if (blocks[block].end <= number) {
    for (uint high = (entry.list + 1) * block_count - 1; block < high;) {
      uint middle = (block + high) / 2;
      if (blocks[middle].end > number) {
        high = middle;
      } else {
        block = middle + 1;
      }
    }
  }
  entry.place = max(entry.place, blocks[block].first_place);
  number = number_in_block(entry);
  if (candidates[entry.place].end > number) return;
  for (uint high = blocks[block].last_place; entry.place < high;) {
    uint middle = (entry.place + high) / 2;
    if (candidates[middle].end > number) {
      high = middle;
    } else {
      entry.place = middle + 1;
    }
  }
}

// As the current view sees it.
Primitive primitive_at(Entry entry) {
  Candidate candidate = candidates[entry.place];
  uint index = candidate.instance & 0x7fffffffu;
  Instance instance = instance_at(index);
  if (LENS == 0 && PASS < kShadowPass && entry.list == kShapeList) {
    instance = widened_to_show(instance);
  }
  return Primitive(index, candidate.end_face - (candidate.end - number_in_block(entry)),
                   candidate.instance != index, instance, look_at(index));
}

PlacedShape placed_shape(Primitive primitive) {
  mat3 from_eye_space = inverse(axes_of(primitive.instance));
  return PlacedShape(from_eye_space, from_eye_space * -origin_of(primitive.instance),
                     primitive.instance.flags & kKindMask, uintBitsToFloat(primitive.look.piece),
                     primitive.back_faces, primitive.face == 1);
}

// These give the whole hit, once the pixel is known to see the primitive at about `t`.
Hit hit_on(Primitive primitive, PlacedShape shape, ivec2 pixel, float t) {
  Ray ray = ray_at(pixel);
  vec3 normal = hit_shape(shape, ray).normal;
  return Hit(primitive.index, 0, facing_normal(normal, normal, ray), t);
}

Hit hit_on(Primitive primitive, Triangle triangle, ivec2 pixel, float t) {
  Ray ray = ray_at(pixel);
  t = refined_depth(ray, triangle.corners[0], triangle.normal, t);
  mat3 normals =
      mat3(unpack_normal(triangle.vertices[0].normal), unpack_normal(triangle.vertices[1].normal),
           unpack_normal(triangle.vertices[2].normal));
  vec3 normal = place_normal(axes_of(primitive.instance),
                             normals * weights_at(triangle, ray.origin + t * ray.direction));
  bool named = ALL_FACES != 0 || (primitive.instance.flags & (kPatterned | kBlended)) != 0;
  return Hit(primitive.index, named ? primitive.face : 0,
             facing_normal(normal, triangle.normal, ray), t);
}
