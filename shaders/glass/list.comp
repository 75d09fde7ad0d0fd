// Lists the tiles in which a path may meet glass. A group takes a tile. See round.glsl.
//! checked only as a whole
#define FOLLOWS_PATHS 1
#define TRACING 1
#include "shaders/glass/round.glsl"
#include "shaders/glass/traversal.glsl"

layout(local_size_x = kTilePaths) in;

layout(location = 4) uniform uint first_row;

shared bool has_glass;
shared bool has_glass_behind_eye;

void main() {
  load_traced_view();
  uvec2 corner = gl_WorkGroupID.xy * kTraceTile + uvec2(0, first_row);
  choose_path(corner.x | corner.y << 16, gl_LocalInvocationIndex);
  if (gl_LocalInvocationIndex == 0) has_glass = has_glass_behind_eye = false;
  barrier();

  if (sample_index == 0 && is_in_picture()) {
    imageStore(path_sums, chosen_pixel(), vec4(0));
    imageStore(path_squares, chosen_pixel(), vec4(0));
  }
  if (is_wanted() && choose_world()) {
    Ray ray = ray_at(path_start());
    float near = view.near * length(ray.direction);
    ray.direction = normalize(ray.direction);
    find_crossings(Query(ray, no_crossing(-1e29), 1e29, true, kUnseen));
    Crossing first = next_crossing();
    if (first.body != kNothing) has_glass = true;
    if (first.t < near) has_glass_behind_eye = true;
  }
  barrier();

  if (gl_LocalInvocationIndex == 0 && has_glass) {
    tiles[atomicAdd(counts.tiles, 1u)] =
        sampled_pixel | (has_glass_behind_eye ? kGlassBehindEye : 0u);
  }
}
