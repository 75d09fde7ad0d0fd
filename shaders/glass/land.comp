// Shades each landing, with shadow rays. See round.glsl.
//! checked only as a whole
#include "shaders/glass/landing.glsl"

layout(local_size_x = kTraceGroup) in;

void main() {
  uint number = work.x + gl_GlobalInvocationID.x;
  if (number >= work.y) return;
  load_traced_view();
  load_shading();
  Landing landing = landings[number];
  choose_listed_path(path_of(landing.bits));
  path_pixel = chosen_pixel().xy;
  Normals normals;
  vec3 radiance = landing.weight * shade_landing(landing, normals).radiance;
  landings[number].weight = loops_still_run() ? radiance : vec3(0);
}
