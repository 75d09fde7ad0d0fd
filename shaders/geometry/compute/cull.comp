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

shared bool any_visible;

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

// With `end` the number of its own primitives.
Candidate cull(uint index) {
  Instance instance = instance_at(index);
  vec3 center = to_eye_space(instance.cell, instance.center);
  Candidate culled = Candidate(0, 0, 0);
  uint flags = instance.flags;
  if ((flags & kRanged) != 0u) flags = ranged_flags(instance, style_at(flags, look_at(index)));
  bool bundle = pass == kBundlePass;
  if (!takes_part(pass, flags) || index == view.skipped_instance) return culled;
#if LENS
  ivec4 pixels = lens_pixels_of_sphere(center, instance.radius);
  if (!(instance.radius > 0) || any(lessThan(pixels.zw, pixels.xy))) return culled;
  // A fisheye sees behind itself. Ranges shrink to allow for the corners of a near plane.
  float depth = length(center);
  float body_depth = length(origin_of(instance)) - 3 * view.near;
#else
  if (!in_view(center, instance.radius)) return culled;
  float depth = dot(view.forward, center);
  float body_depth = dot(view.forward, origin_of(instance));
#endif
  uint count = bundle && (flags & kKindMask) != kPlane ? 2u : shape_surfaces(instance.flags);
  uint first_face = 0;
  float body_radius = instance.radius;
  if ((instance.flags & kKindMask) == kMesh) {
    uint piece = look_at(index).piece;
    uint lod = pick_lod(pieces[piece], instance, depth);
    count = pieces[piece].face_count[lod];
    first_face = pieces[piece].first_face[lod];
    body_radius *= pieces[piece].mesh_radius;
  }
  bool back_faces = bundle || shows_back_faces(pass, instance.flags, body_depth - body_radius);
  return Candidate(count, index | uint(back_faces) << 31, first_face + count);
}

void main() {
  uint block = group_index();
  if (block >= block_count) return;
  uint thread = gl_LocalInvocationID.x;
  if (thread == 0) any_visible = false;
  barrier();

  Segment segment = segment_of(block);
  uint place = (block - segment.first_block) * kBlockSize + thread;
  Candidate candidate = Candidate(0, 0, 0);
  select_view(segment.view_number);
  if (place < segment.count) {
    uint index = (segment.first & ~kListed) + place;
    candidate = cull(segment.first >= kListed ? order[index] : index);
  }
  if (candidate.end != 0) any_visible = true;
  barrier();

  if (any_visible) {
    candidate.end = prefix_sum(candidate.end);
    candidates[block * kBlockSize + thread] = candidate;
  }
  if (thread == kBlockSize - 1) blocks[block] = Block(candidate.end, view_index);
}
