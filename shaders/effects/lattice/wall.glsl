// The side of a wall that a thread lights.
#include "shaders/effects/lattice/trace.glsl"
#include "shaders/geometry/views.glsl"
#include "shaders/lighting/environment.glsl"

layout(local_size_x = 64) in;

struct Wall {
  int first_word;
  int axis;
  Start start;
  vec3 position;  // in metres
  vec3 normal;
  vec3 albedo;
};

Wall wall;

// False if there is none.
bool find_wall() {
  int entry = listed_side();
  int cell = max(entry, 0) >> 3;
  int side = entry & 7;
  if (entry < 0 || (lattice_word(lattice.cells + cell) >> side & kWall) == 0u) return false;
  select_view(0);
  load_shading();
  int number = level_of_brick(cell / kBrickCells);
  LatticeLevel level = lattice.levels[number];
  ivec3 place = kBrickSide * brick_at(level.bricks, cell / kBrickCells) +
                (ivec3(cell, cell >> 2, cell >> 4) & 3);
  uint shape = lattice_word(side_word(cell, side, kShapeWord));
  vec3 way = vec3(equal(ivec3(side / 2), ivec3(0, 1, 2))) * (side % 2 * 2 - 1);
  vec3 point = place + 0.5 + way * shape_distance(shape);
  wall =
      Wall(side_word(cell, side, 0), side / 2,
           Start(number, place, clamp(point, place + 0.1, place + 0.9)),
           level.corner + level.cell * point, normalize(shape_normal(shape)), shape_albedo(shape));
  return true;
}
