// From a primitive's number to its geometry, and from that to what a pixel's ray hits.
//! option ALL_FACES 1
//! option PASS 1 2 3 4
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

// Also makes its view the current one.
Primitive primitive_at(uint number) {
  uint block = 0;
  for (uint high = block_count - 1; block < high;) {
    uint middle = (block + high) / 2;
    if (blocks[middle].end > number) {
      high = middle;
    } else {
      block = middle + 1;
    }
  }
  if (block > 0) number -= blocks[block - 1].end;
  uint place = block * kBlockSize;
  for (uint stride = kBlockSize / 2; stride > 0; stride /= 2) {
    if (candidates[place + stride - 1].end <= number) place += stride;
  }
  Candidate candidate = candidates[place];
  uint index = candidate.instance & 0x7fffffffu;
  select_view(blocks[block].view_number);
  Instance instance = instance_at(index);
  if (LENS == 0 && PASS < kShadowPass) instance = widened_to_show(instance);
  return Primitive(index, candidate.end_face - (candidate.end - number),
                   candidate.instance != index, instance, look_at(index));
}

bool is_triangle(Primitive primitive) { return (primitive.instance.flags & kKindMask) == kMesh; }

PlacedShape placed_shape(Primitive primitive) {
  mat3 from_eye_space = inverse(axes_of(primitive.instance));
  return PlacedShape(from_eye_space, from_eye_space * -origin_of(primitive.instance),
                     primitive.instance.flags & kKindMask, uintBitsToFloat(primitive.look.piece),
                     primitive.back_faces, primitive.face == 1);
}

// The whole hit, once the pixel is known to see the primitive at about `t`.
Hit complete_hit(Primitive primitive, ivec2 pixel, float t) {
  Ray ray = ray_at(pixel);
  if (!is_triangle(primitive)) {
    vec3 normal = hit_shape(placed_shape(primitive), ray).normal;
    return Hit(primitive.index, 0, facing_normal(normal, normal, ray), t);
  }
  Triangle triangle = triangle_at(primitive.instance, primitive.look, primitive.face);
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
