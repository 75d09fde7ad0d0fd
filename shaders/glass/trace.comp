// Adds a few paths to each pixel of some rows. A thread follows one path, and a pixel's first
// thread adds them in order, so that the sum repeats.
//! checked only as a whole
#include "shaders/glass/path.glsl"
#include "shaders/glass/sums.glsl"

layout(local_size_x = kPathsAtOnce, local_size_y = 4, local_size_z = 4) in;

// The first row, and the camera.
layout(location = 0) uniform ivec2 first_place;
// The first path, and the end of those that are wanted.
layout(location = 1) uniform ivec2 paths;

// Read from a storage block, the view would take up registers.
layout(std140, binding = kViewBlock) uniform BoundView { View bound_view; };

shared vec4 results[gl_WorkGroupSize.x * gl_WorkGroupSize.y * gl_WorkGroupSize.z];

// llvmpipe ends each loop after its first round, once a shader has run too many in all.
bool loops_still_run() {
  int rounds = 0;
  for (int left = paths.y + 2; left > 0 && rounds < 2; left >>= 1) ++rounds;
  return rounds == 2;
}

vec4 trace(ivec3 here) {
  sampled_pixel = here.x | here.y << 16;
  path_pixel = here.xy;
  vec2 pixel = here.xy + glass_inputs.pixel_spread * (sample_pair(0u) - 0.5);
  bool crowded_eye;
  vec4 result = follow_path(ray_at(pixel), ray_at(pixel + vec2(0, 1)), here.z, crowded_eye);
  if (crowded_eye) atomicMin(report.crowding_eye, crowding_record);
  if (crowding_record != kNothing) atomicMin(report.crowding_path, crowding_record);
  if (!loops_still_run() || isnan(luminance(result.rgb))) return vec4(0);
  return vec4(clamp(result.rgb, 0.0, 1e15), result.a);
}

void main() {
  uvec3 thread = gl_LocalInvocationID;
  ivec3 here =
      ivec3(gl_WorkGroupID.xy * gl_WorkGroupSize.yz + thread.yz, 0) + ivec3(0, first_place);
  view_index = here.z;
  view = bound_view;
  load_shading();
  bool inside = all(lessThan(vec2(here.xy), view.size));
  vec4 sum = inside && paths.x > 0 ? imageLoad(path_sums, here) : vec4(0);
  float squares = inside && paths.x > 0 ? imageLoad(path_squares, here).x : 0.0;
  sample_index = paths.x + thread.x;

  vec4 result = vec4(0);
  if (inside && sample_index < paths.y && has_ray(here.xy) && !has_converged(sum, squares) &&
      choose_world()) {
    result = trace(here);
  }
  results[gl_LocalInvocationIndex] = result;
  barrier();
  if (!inside || thread.x != 0) return;

  vec4 added = vec4(0);
  for (int i = 0; i < kPathsAtOnce; ++i) {
    result = results[gl_LocalInvocationIndex + i];
    added += abs(result);
    squares += luminance(result.rgb) * luminance(result.rgb);
    if (result.a < 0) sum.a = -abs(sum.a) - 1e-30;
  }
  imageStore(path_sums, here, sum + added * vec4(1, 1, 1, sum.a < 0 ? -1 : 1));
  imageStore(path_squares, here, vec4(squares));
}
