// Draws primitives. The first dispatch has a thread for each, which draws a small one and queues a
// large one in parts. The second has a group of threads for each part.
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
#include "shaders/lighting/ground.glsl"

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
layout(location = 3) uniform bool from_queue;

// The primitive being drawn. It is either a shape, or a triangle with its corners as
// seen_along_ray takes them, and their depths.
uint number;
Primitive primitive;
PlacedShape shape;
mat3 corners;
vec3 corner_depths;

// Returns the pixels that it may cover.
ivec4 set_up() {
  primitive = primitive_at(number);
  Instance instance = primitive.instance;
  if (!is_triangle(primitive)) {
    shape = placed_shape(primitive);
#if LENS
    return lens_pixels_of_sphere(origin_of(instance), instance.radius);
#else
    return pixels_in(shape_bounds(instance, shape.stretch));
#endif
  }

  Triangle triangle = triangle_at(instance, primitive.look, primitive.face);
  corners = triangle.corners;
  corner_depths = view.forward * corners;
  vec3 toward = view.orthographic != 0 ? view.forward : corners[0];
  bool back = (dot(triangle.normal, toward) > 0) != ((instance.flags & kMirrored) != 0);
  if (back && !primitive.back_faces) return ivec4(0, 0, -1, -1);
#if LENS
  return lens_pixels_of_triangle(corners);
#else
  // Projection too must round the same for every triangle that has the corner.
  mat4x3 columns = transpose(mat3x4(view.row_x, view.row_y, view.row_w));
  for (int i = 0; i < 3; ++i) corners[i] = place_vertex(mat3(columns), columns[3], corners[i]);
  return pixels_in(triangle_bounds(corners[0], corners[1], corners[2], near_w()));
#endif
}

bool intersect(ivec2 pixel, out float t) {
  Ray ray = ray_at(pixel);
  if (!is_triangle(primitive)) {
    ShapeHit hit = hit_shape(shape, ray);
    t = hit.t;
    return hit.found;
  }
  vec3 weights;
  bool inside = passes_through(seen_along_ray(corners, pixel, ray), weights);
#if LENS
  vec3 depths = ray.direction * corners / dot(ray.direction, ray.direction);
#else
  vec3 depths = corner_depths;
#endif
  t = depths.x + weights.y * (depths.y - depths.x) + weights.z * (depths.z - depths.x);
  return inside && t >= view.near && t < view.far;
}

// Whether a nearer surface is there already, so that no mask need be read. In a forest most leaves
// are. What is read may be stale, which only costs time.
bool is_beaten(ivec3 texel, float t) {
#if PASS == 3
  return imageLoad(shadow_tiles, texel).x >= floatBitsToUint(clamp(buffer_depth(t), 0.0, 1.0));
#elif PASS == 1
  return false;
#elif WIDE_ATOMICS
  return unpackUint2x32(nearest[nearest_index(texel)]).y < floatBitsToUint(t - view.near);
#else
  return nearest[nearest_index(texel)].y < floatBitsToUint(t - view.near);
#endif
}

void draw_pixel(ivec2 pixel) {
  float t;
  if (!has_ray(pixel) || !intersect(pixel, t) || is_under_mirror(vec2(pixel), t)) return;
  ivec3 texel = ivec3(pixel, first_layer + view_index);
#if PASS == 4
  Hit hit = complete_hit(primitive, pixel, t);
  bool masked = SEE_THROUGH != 0 && (primitive.instance.flags & (kMasked | kBlended)) == kMasked;
  if (!masked || covers(pixel, hit, kMasked)) append_blended(texel, hit);
#elif SEE_THROUGH
  uint flags = primitive.instance.flags;
  if ((flags & (kMasked | kBlended)) != 0) {
    if (is_beaten(texel, t)) return;
    Hit hit = complete_hit(primitive, pixel, t);
    if (PASS == kBlendPass && !joins_list(texel, hit, flags)) return;
    if (!covers(pixel, hit, flags)) return;
    if (PASS == kBlendPass) append_blended(texel, hit);
  }
#endif
  if (PASS == kBlendPass || PASS == kBundlePass) return;
  if (PASS == kShadowPass) {
    imageAtomicMax(shadow_tiles, texel, floatBitsToUint(clamp(buffer_depth(t), 0.0, 1.0)));
    return;
  }
  uint index = nearest_index(texel);
  uint depth = floatBitsToUint(t - view.near);
#if WIDE_ATOMICS
  atomicMin(nearest[index], packUint2x32(uvec2(number, depth)));
#else
  if (!second_round) {
    atomicMin(nearest[index].y, depth);
  } else if (nearest[index].y == depth) {
    atomicMin(nearest[index].x, number);
  }
#endif
}

// False if the queue is full, and the thread must draw the primitive by itself.
bool enqueue(ivec2 size) {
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

// Draws one pixel of every `parts`th cell of the bounds. A thread on its own has cells of one
// pixel.
void draw(int part, int parts) {
  ivec4 bounds = set_up();
  ivec2 size = bounds.zw - bounds.xy + 1;
  if (any(lessThanEqual(size, ivec2(0)))) return;
  ivec2 pixel = bounds.xy;
  ivec2 stride = ivec2(1, 0);
  ivec2 wrap = ivec2(-size.x, 1);
  if (from_queue) {
    int columns = (size.x + 7) / 8;
    int lane = int(gl_LocalInvocationID.x);
    pixel += 8 * ivec2(part % columns, part / columns) + ivec2(lane % 8, lane / 8);
    stride = 8 * ivec2(parts % columns, parts / columns);
    wrap = 8 * ivec2(-columns, 1);
  } else if (size.x * size.y > kSmallArea && enqueue(size)) {
    return;
  }
  while (pixel.y <= bounds.w) {
    if (pixel.x <= bounds.z) draw_pixel(pixel);
    pixel += stride;
    if (pixel.x + wrap.x >= bounds.x) pixel += wrap;
  }
}

void main() {
  uint entry = from_queue ? gl_WorkGroupID.x : group_index() * 64 + gl_LocalInvocationID.x;
  uint end = from_queue ? min(counters.queued, kQueueSize) : min(counters.primitives, entry + 1);
  for (; entry < end; entry += gl_NumWorkGroups.x) {
    uvec2 part = from_queue ? queue[entry] : uvec2(entry, 1u << 16);
    number = part.x;
    if (part.y != 0) draw(int(part.y & 0xffffu), int(part.y >> 16));
  }
}
