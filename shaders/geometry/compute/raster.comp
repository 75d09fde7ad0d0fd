// Draws one list. In the first dispatch one thread or a few take each, and draw a small one or
// queue a large one in parts. The second has a group of threads for each part. Both run the same
// code, so a pixel's depth does not depend on which of them drew it.
//! option SEE_THROUGH 1
//! option WIDE_ATOMICS 1
#if WIDE_ATOMICS
#extension GL_ARB_gpu_shader_int64 : require
#extension GL_NV_shader_atomic_int64 : require
#endif
#include "shaders/geometry/blend_lists.glsl"
#include "shaders/geometry/compute/cutout.glsl"
#include "shaders/geometry/compute/queue.glsl"
#include "shaders/geometry/compute/target.glsl"
#include "shaders/lighting/ground.glsl"

layout(local_size_x = 64) in;

layout(location = 1) uniform int first_layer;
layout(location = 3) uniform bool from_queue;

const uint kList = SHAPES != 0 ? kShapeList : (SEE_THROUGH != 0 ? kSeeThroughList : kSolidList);

Entry entry;
uint first_number;

// In effects/lattice/draw.comp.
void add_to_lattice(ivec3 texel, Hit hit);

// Whether `covers` decides where it is.
bool is_see_through() {
  uint flags = primitive.instance.flags & (kMasked | kBlended);
  return SEE_THROUGH != 0 && (PASS == kLatticePass ? flags == kMasked : flags != 0);
}

void draw_pixel(ivec2 pixel) {
  float t;
  if (!has_ray(pixel) || !intersect(pixel, t) || is_under_mirror(vec2(pixel), t)) return;
  ivec3 texel = ivec3(pixel, first_layer + view_index);
#if PASS == 1
  Hit hit = hit_on(primitive, geometry, pixel, t);
  if (!is_see_through() || !joins_list(texel, hit, primitive.instance.flags)) return;
#endif
#if SEE_THROUGH
  if (is_see_through() && (is_beaten(texel, t) || !exists_at(pixel, t))) return;
#endif
#if PASS == 1
  append_blended(texel, hit);
#elif PASS == 4
  add_to_lattice(texel, hit_on(primitive, geometry, pixel, t));
#else
  keep_if_nearest(texel, t, first_number + entry.number);
#endif
}

// Visits one pixel of every `parts`th cell of some bounds, row by row.
struct Walk {
  ivec4 bounds;
  ivec2 pixel;
  ivec2 stride;
  ivec2 wrap;
};

void advance(inout Walk walk) {
  walk.pixel += walk.stride;
  if (walk.pixel.x + walk.wrap.x >= walk.bounds.x) walk.pixel += walk.wrap;
}

// The column and row of a cell. Dividing integers takes a GPU twenty instructions.
ivec2 place_of_cell(int number, int columns) {
  int row = int((number + 0.5) / columns);
  return ivec2(number - row * columns, row);
}

// Outside the queue a cell is one pixel.
void draw_within(ivec4 bounds, int part, int parts) {
  ivec2 cell = from_queue ? kCell : ivec2(1);
  int lane = int(gl_LocalInvocationID.x);
  int columns = from_queue ? (bounds.z - bounds.x) / kCell.x + 1 : bounds.z - bounds.x + 1;
  ivec2 corner = bounds.xy + (ivec2(lane, lane / kCell.x) & (cell - 1));
  Walk walk = Walk(bounds, corner, ivec2(cell.x, 0), cell * ivec2(-columns, 1));
  if (parts > 1) {
    walk.pixel += cell * place_of_cell(part, columns);
    walk.stride = cell * place_of_cell(parts, columns);
  }
#if SHAPES || !SEE_THROUGH
  for (; walk.pixel.y <= bounds.w; advance(walk)) {
    if (walk.pixel.x <= bounds.z) draw_pixel(walk.pixel);
  }
#else
  // Threads first find their own pixels, so that they then all read the mask at once.
  for (; walk.pixel.y <= bounds.w; part += 32 * parts) {
    uint found = 0;
    for (uint bit = 1; bit != 0 && walk.pixel.y <= bounds.w; bit <<= 1, advance(walk)) {
      float t;
      if (walk.pixel.x <= bounds.z && intersect(walk.pixel, t)) found |= bit;
    }
    for (; found != 0; found &= found - 1) {
      uint index = part + findLSB(found) * parts;
      draw_pixel(corner + cell * ivec2(index % columns, index / columns));
    }
  }
#endif
}

void draw(int part, int parts) {
  uint first_view = blocks[block_of(entry)].view_number;
  select_view(first_view);
  primitive = primitive_at(entry);
  if (!set_up()) return;
#if SEE_THROUGH
  set_up_coverage();
#endif
  for (uint i = 0; i < sample_count; ++i) {
    if (i > 0) select_view(first_view + i * view_stride);
    ivec4 bounds = project_primitive();
    ivec2 size = max(bounds.zw - bounds.xy + 1, 0);
    if (!from_queue && i == 0 &&
        size.x * size.y * sample_count > counters.lists[kList].small_area) {
      if (part != 0 || enqueue(entry, size * ivec2(1, sample_count))) return;
      parts = 1;
    }
    if (size.x * size.y > 0) draw_within(bounds, part, parts);
  }
}

void main() {
  List list = counters.lists[kList];
  uint lane = gl_LocalInvocationID.x;
  uint first = (group_index() * 64 * list.rounds + lane) >> list.spread_bits;
  uint end = min(list.primitives, first + 64 * list.rounds);
  uint stride = 64;
  if (from_queue) {
    first = gl_GlobalInvocationID.x / kCellArea;
    end = list.primitives > 0 ? queued_parts() : 0;
    stride = gl_NumWorkGroups.x * 64 / kCellArea;
  }
  entry = Entry(kList, 0, 0);
  first_number = first_of_list(kList);
  for (uint at = first; at < end; at += stride) {
    int parts = 1 << list.spread_bits;
    int part = int(lane) & (parts - 1);
    if (from_queue) {
      Queued queued = queued_part(at);
      entry = Entry(kList, queued.number, queued.place & 0x3fffffffu);
      part = int(queued.part & 0xffffu);
      parts = int(queued.part >> 16);
      if (parts == 0 || queued.place >> 30 != kList) continue;
    } else {
      seek(entry, at);
    }
    draw(part, parts);
  }
}
