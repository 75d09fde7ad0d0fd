// A thread follows one branch: the start of a path, or a fork that an earlier dispatch left. See
// round.glsl.
//! checked only as a whole
#define FOLLOWS_PATHS 1
#include "shaders/glass/path.glsl"

layout(local_size_x = kTraceGroup) in;

layout(location = 5) uniform bool from_eye;

void main() {
  uint number = work.x + gl_GlobalInvocationID.x;
  if (number >= work.y) return;
  load_traced_view();
  load_shading();
  choose_listed_path(from_eye ? number : path_of(forks[number].bits));
  path_pixel = chosen_pixel().xy;
  bool goes_on = choose_world();
  if (from_eye) {
    begin_at_eye(number);
    goes_on = goes_on && is_wanted();
  } else {
    begin_at_fork(forks[number]);
  }
  while (goes_on) goes_on = take_step();

  bool seen = path.state <= kGivenUp && loops_still_run();
  uint link = (seen ? path.state : kNoGlass) << kStateShift | path.next;
  if (from_eye) {
    path_ends[number] = PathEnd(path.radiance, link);
  } else {
    forks[number].weight = path.radiance;
    forks[number].link = link;
  }
}
