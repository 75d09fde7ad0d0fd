// Lights each wall from the environment, and from the others as they were in the last round. A few
// rays do, since a pixel averages hundreds of walls.
#include "shaders/effects/lattice/wall.glsl"

// The word of a wall that is read, the one that is written, and the rays.
layout(location = 0) uniform ivec3 turn;

void main() {
  if (!find_wall()) return;
  // Neighbours take different axes, and each square of them all.
  ivec3 cell = wall.start.cell;
  cell = wall.axis == 0 ? cell : wall.axis == 1 ? cell.yzx : cell.zxy;
  int first = turn.z * (interleaved(cell.yz) + 21 * (turn.x + wall.axis)) % axis_count();

  Tally tally = empty_tally();
  int i = 0;
  do {
    SkyAxis axis = sky_axis(first + i);
    float cosine = dot(axis.forward, wall.normal);
    vec3 direction = cosine < 0 ? -axis.forward : axis.forward;
    // One that grazes the surface takes longest.
    direction = normalize(direction + max(0.15 - abs(cosine), 0.0) * wall.normal);
    count_ray(tally, trace(wall.start, wall.normal, direction, kEndless, turn.x),
              cosine < 0 ? axis.sky_behind.rgb : axis.sky_ahead.rgb,
              axis.solid_angle * max(abs(cosine), 1e-3));
  } while (++i < turn.z);
  vec3 arriving =
      diffuse_environment(wall.normal) * tally.sky_seen / tally.sky + tally.light / tally.weight;
  vec3 direct = unpack_radiance(lattice_word(wall.first_word + kGlowWord));
  set_lattice_word(wall.first_word + turn.y, pack_radiance(direct + wall.albedo * arriving));
}
