// Draws primitives. The first dispatch has a thread for each, which draws a small one and queues a
// large one in parts. The second, with QUEUED, has a group of threads for each part.
//! option QUEUED 1
//! option SEE_THROUGH 1
//! option WIDE_ATOMICS 1
#if WIDE_ATOMICS
#extension GL_ARB_gpu_shader_int64 : require
#extension GL_NV_shader_atomic_int64 : require
#endif
#include "shaders/geometry/blend_lists.glsl"
#include "shaders/geometry/compute/edges.glsl"
#include "shaders/geometry/compute/nearest.glsl"
#include "shaders/geometry/compute/primitive.glsl"
#include "shaders/geometry/coverage.glsl"
#include "shaders/geometry/lens_bounds.glsl"

layout(local_size_x = 64) in;

const int kSmallArea = 48;
const int kCellsInPart = 8;  // of 8x8 pixels
const int kMaxParts = 512;

// A primitive's number; then its part, and in the high half how many it has.
layout(std430, binding = kQueueStorage) restrict buffer Queue { uvec2 queue[]; };
#if WIDE_ATOMICS
layout(std430, binding = kNearestStorage) restrict buffer Nearest { uint64_t nearest[]; };
#else
layout(std430, binding = kNearestStorage) restrict buffer Nearest { uvec2 nearest[]; };
#endif
layout(binding = kTargetImage, r32ui) uniform restrict uimage2DArray shadow_tiles;

layout(location = 1) uniform int first_layer;
// Without wide atomics everything is drawn twice: for the least depth, then for who has it.
layout(location = 2) uniform bool second_round;

struct Setup {
  uint number;
  Primitive primitive;
  View view;
  // A triangle's corners, as seen_along_ray takes them, and their depths; or a PlacedShape's
  // matrix and eye.
  mat3 matrix;
  vec3 vector;
  ivec4 pixels;
};

// Projects in a fixed order of operations, for the same reason as place_vertex.
vec3 project_corner(View view, vec3 p) {
  mat4x3 columns = transpose(mat3x4(view.row_x, view.row_y, view.row_w));
  return place_vertex(mat3(columns), columns[3], p);
}

Setup set_up(uint number) {
  Setup s;
  s.number = number;
  s.primitive = primitive_at(number);
  s.view = views[s.primitive.view];
  Instance instance = s.primitive.instance;
  if (!is_triangle(s.primitive)) {
    PlacedShape shape = placed_shape(s.view, s.primitive);
    s.matrix = shape.from_eye_space;
    s.vector = shape.eye;
#if LENS
    s.pixels = lens_pixels_of_sphere(s.view, origin_of(s.view, instance), instance.radius);
#else
    s.pixels = pixels_in(s.view, shape_bounds(s.view, instance, shape.stretch));
#endif
    return s;
  }

  Triangle triangle = triangle_at(s.view, instance, s.primitive.look, s.primitive.face);
  vec3 toward = s.view.orthographic != 0 ? s.view.forward : triangle.corners[0];
  bool back = (dot(triangle.normal, toward) > 0) != ((instance.flags & kMirrored) != 0);
  s.matrix = triangle.corners;
  s.vector = s.view.forward * triangle.corners;
  s.pixels = ivec4(0, 0, -1, -1);
  if (back && !s.primitive.back_faces) return s;
#if LENS
  s.pixels = lens_pixels_of_triangle(s.view, triangle.corners);
#else
  for (int i = 0; i < 3; ++i) s.matrix[i] = project_corner(s.view, triangle.corners[i]);
  s.pixels =
      pixels_in(s.view, triangle_bounds(s.matrix[0], s.matrix[1], s.matrix[2], near_w(s.view)));
#endif
  return s;
}

bool intersect(Setup s, ivec2 pixel, out float t) {
  Ray ray = ray_at(s.view, pixel);
  if (!is_triangle(s.primitive)) {
    PlacedShape shape = placed_shape(s.view, s.primitive);
    shape.from_eye_space = s.matrix;
    shape.eye = s.vector;
    ShapeHit hit = hit_shape(s.view, shape, ray);
    t = hit.t;
    return hit.found;
  }
  vec3 weights;
  bool inside = passes_through(seen_along_ray(s.view, s.matrix, pixel, ray), weights);
#if LENS
  vec3 depths = ray.direction * s.matrix / dot(ray.direction, ray.direction);
#else
  vec3 depths = s.vector;
#endif
  t = depths.x + weights.y * (depths.y - depths.x) + weights.z * (depths.z - depths.x);
  return inside && t >= s.view.near && t < s.view.far;
}

void draw_pixel(Setup s, ivec2 pixel) {
  float t;
  if (!has_ray(pixel) || !intersect(s, pixel, t)) return;
  ivec3 texel = ivec3(pixel, first_layer + s.primitive.view);
#if SEE_THROUGH
  uint flags = s.primitive.instance.flags;
  if ((flags & (kMasked | kBlended)) != 0) {
    Hit hit = complete_hit(s.view, s.primitive, pixel, t);
    if (PASS == kBlendPass && !before_opaque(texel, hit.t)) return;
    if (!covers(s.view, pixel, hit, flags)) return;
    if (PASS == kBlendPass) append_blended(texel, hit);
  }
#endif
  if (PASS == kBlendPass) return;
  if (PASS == kShadowPass) {
    imageAtomicMax(shadow_tiles, texel, floatBitsToUint(clamp(buffer_depth(s.view, t), 0.0, 1.0)));
    return;
  }
  uint index = nearest_index(s.view, texel);
  uint depth = floatBitsToUint(t - s.view.near);
#if WIDE_ATOMICS
  atomicMin(nearest[index], packUint2x32(uvec2(s.number, depth)));
#else
  if (!second_round) {
    atomicMin(nearest[index].y, depth);
  } else if (nearest[index].y == depth) {
    atomicMin(nearest[index].x, s.number);
  }
#endif
}

#if QUEUED

void main() {
  uint queued = min(counters.queued, kQueueSize);
  ivec2 lane = ivec2(gl_LocalInvocationID.x % 8, gl_LocalInvocationID.x / 8);
  for (uint entry = gl_WorkGroupID.x; entry < queued; entry += gl_NumWorkGroups.x) {
    uvec2 part = queue[entry];
    if (part.y == 0) continue;
    Setup s = set_up(part.x);
    uvec2 cells = uvec2(s.pixels.zw - s.pixels.xy + 8) / 8;
    if (any(lessThan(s.pixels.zw, s.pixels.xy))) continue;
    for (uint cell = part.y & 0xffffu; cell < cells.x * cells.y; cell += part.y >> 16) {
      ivec2 pixel = s.pixels.xy + 8 * ivec2(cell % cells.x, cell / cells.x) + lane;
      if (all(lessThanEqual(pixel, s.pixels.zw))) draw_pixel(s, pixel);
    }
  }
}

#else

// False if the queue is full, and the thread must draw the primitive by itself.
bool enqueue(uint number, ivec2 size) {
  if (counters.queued >= kQueueSize) return false;
  ivec2 cells = (size + 7) / 8;
  uint parts = min((cells.x * cells.y + kCellsInPart - 1) / kCellsInPart, kMaxParts);
  uint first = atomicAdd(counters.queued, parts);
  bool fits = first + parts <= kQueueSize;
  for (uint part = 0; part < parts && first + part < kQueueSize; ++part) {
    queue[first + part] = uvec2(number, fits ? part | parts << 16 : 0);
  }
  return fits;
}

void main() {
  uint number = group_index() * 64 + gl_LocalInvocationID.x;
  if (number >= counters.primitives) return;
  Setup s = set_up(number);
  ivec2 size = s.pixels.zw - s.pixels.xy + 1;
  if (any(lessThanEqual(size, ivec2(0)))) return;
  if (size.x * size.y > kSmallArea && enqueue(number, size)) return;
  for (ivec2 pixel = s.pixels.xy; pixel.y <= s.pixels.w;) {
    draw_pixel(s, pixel);
    pixel = pixel.x < s.pixels.z ? ivec2(pixel.x + 1, pixel.y) : ivec2(s.pixels.x, pixel.y + 1);
  }
}

#endif
