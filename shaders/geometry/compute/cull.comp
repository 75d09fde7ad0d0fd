// Culls a block of candidates, picks their levels of detail and counts their primitives.
#include "shaders/geometry/compute/lists.glsl"
#include "shaders/geometry/tables.glsl"
#include "shaders/geometry/views.glsl"
#include "shaders/geometry/lens_bounds.glsl"
#include "shaders/styles/table.glsl"

layout(local_size_x = 128) in;
#include "shaders/geometry/compute/prefix_sum.glsl"

layout(std430, binding = kSegmentStorage) readonly buffer Segments { Segment segments[]; };
layout(std430, binding = kOrderStorage) readonly buffer Order { uint order[]; };
layout(std430, binding = kPieceStorage) readonly buffer Pieces { Piece pieces[]; };

layout(location = 1) uniform uint segment_count;
layout(location = 2) uniform int pass;
// An instance with one of these flags is see-through.
layout(location = 3) uniform uint see_through_flags;

shared uint lists_used;
shared uint places_used;

Segment segment_of(uint block) {
  uint low = 0;
  for (uint high = segment_count - 1; low < high;) {
    uint middle = (low + high + 1) / 2;
    if (segments[middle].first_block <= block) {
      low = middle;
    } else {
      high = middle - 1;
    }
  }
  return segments[low];
}

bool any_sample_sees(vec3 center, float radius) {
  uint first_view = view_index;
  bool seen = false;
  for (uint i = sample_count; i-- > 0;) {
    select_view(first_view + i * view_stride);
#if LENS
    ivec4 pixels = lens_pixels_of_sphere(center, radius);
    seen = seen || (radius > 0 && all(greaterThanEqual(pixels.zw, pixels.xy)));
#else
    seen = seen || in_view(center, radius);
#endif
  }
  return seen;
}

// With `end` the number of its own primitives.
Candidate cull(uint index, out uint list) {
  Instance instance = instance_at(index);
  list = (instance.flags & see_through_flags) != 0 ? kSeeThroughList : kSolidList;
  if ((instance.flags & kKindMask) != kMesh) list = kShapeList;
  vec3 center = to_eye_space(instance.cell, instance.center);
  Candidate culled = Candidate(0, 0, 0);
  uint flags = instance.flags;
  if ((flags & kRanged) != 0u) flags = ranged_flags(instance, style_at(flags, look_at(index)));
  bool lattice = pass == kLatticePass;
  if (!takes_part(pass, flags) || index == view.skipped_instance) return culled;
  if (!any_sample_sees(center, instance.radius)) return culled;
#if LENS
  // A fisheye sees behind itself. Ranges shrink to allow for the corners of a near plane.
  float depth = length(center);
  float body_depth = length(origin_of(instance)) - 3 * view.near;
#else
  float depth = dot(view.forward, center);
  float body_depth = dot(view.forward, origin_of(instance));
#endif
  uint count = lattice && (flags & kKindMask) != kPlane ? 2u : shape_surfaces(instance.flags);
  uint first_face = 0;
  float body_radius = instance.radius;
  if ((instance.flags & kKindMask) == kMesh) {
    uint piece = look_at(index).piece;
    uint use = lod_use(pass, instance.flags);
    uint lod = pick_lod(pieces[piece].lods[use], instance, depth);
    count = pieces[piece].lods[use].face_count[lod];
    first_face = pieces[piece].lods[use].first_face[lod];
    body_radius *= pieces[piece].mesh_radius;
  }
  // A ray would meet it only by chance, and then make a whole cell of it.
  if (lattice && body_radius < 0.5 * length(view.ray_x)) return culled;
  bool back_faces = lattice || shows_back_faces(pass, instance.flags, body_depth - body_radius);
  return Candidate(count, index | uint(back_faces) << 31, first_face + count);
}

void main() {
  uint block = group_index();
  if (block >= block_count) return;
  uint thread = gl_LocalInvocationID.x;
  if (thread == 0) lists_used = places_used = 0;
  barrier();

  Segment segment = segment_of(block);
  uint place = (block - segment.first_block) * kBlockSize + thread;
  Candidate candidate = Candidate(0, 0, 0);
  uint own_list = 0;
  select_view(segment.view_number);
  if (place < segment.count) {
    uint index = (segment.first & ~kListed) + place;
    candidate = cull(segment.first >= kListed ? order[index] : index, own_list);
  }
  if (candidate.end != 0) atomicOr(lists_used, 1u << own_list);
  barrier();

  for (uint list = 0; list < kLists; ++list) {
    Block own = Block(0, segment.view_number, 0, 0);
    if ((lists_used >> list & 1u) != 0) {
      bool joins = candidate.end != 0 && own_list == list;
      own.first_place = block * kBlockSize + places_used;
      uvec2 sums = prefix_sum(joins ? uvec2(candidate.end, 1) : uvec2(0));
      own.end = sums.x;
      own.last_place = own.first_place + sums.y - 1;
      if (joins) {
        candidates[own.last_place] = Candidate(sums.x, candidate.instance, candidate.end_face);
      }
      if (thread == kBlockSize - 1) places_used += sums.y;
      barrier();
    }
    if (thread == kBlockSize - 1) blocks[list * block_count + block] = own;
  }
}
