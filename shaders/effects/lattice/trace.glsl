// Rays through the lattice, from cell to cell, and on through its coarser levels.
#include "shaders/effects/common.glsl"
#include "shaders/effects/lattice/lattice.glsl"

// The axes, and then `nearest_axis`'s table.
layout(binding = kSkyAxisUnit) uniform usamplerBuffer axis_table;

const int kMostSteps = 200;
const float kEndless = 1e30;

vec4 axis_texel(int index) { return uintBitsToFloat(texelFetch(axis_table, index)); }

SkyAxis sky_axis(int index) {
  vec4 first = axis_texel(3 * index);
  return SkyAxis(first.xyz, first.w, axis_texel(3 * index + 1), axis_texel(3 * index + 2));
}

int nearest_axis(vec3 direction, int axes) {
  vec2 at = unpackSnorm2x16(pack_normal(direction)) * 0.5 + 0.5;
  ivec2 cell = min(ivec2(at * kAxisTableSide), kAxisTableSide - 1);
  return int(axis_texel(3 * axes + cell.y * kAxisTableSide + cell.x).x);
}

// A place in one level, in its cells. No wall lies between it and its cell's centre.
struct Start {
  int level;
  ivec3 cell;
  vec3 point;
};

uint walls_of(ivec4 bricks, ivec3 cell) {
  return has_cell(bricks, cell) ? lattice_word(lattice.cells + cell_number(bricks, cell)) : 0u;
}

// For a point in metres. If a surface parts it from the nearest centre, it takes the next one.
Start start_at(int level, vec3 position) {
  ivec4 bricks = lattice.levels[level].bricks;
  vec3 point = (position - lattice.levels[level].corner) / lattice.levels[level].cell;
  point = clamp(point, -2.0, 1e6);
  ivec3 cell = ivec3(floor(point));
  // In a corner, one step may lead behind the other surface.
  for (int turn = 0; turn < 3; ++turn) {
    vec3 offset = point - cell - 0.5;
    ivec3 sides = ivec3(0, 2, 4) + ivec3(greaterThan(offset, vec3(0)));
    uvec3 walls = uvec3(walls_of(bricks, cell)) >> sides & kWall;
    if (walls == uvec3(0)) break;
    ivec3 stride = ivec3(0);
    for (int axis = 0; axis < 3; ++axis) {
      if (walls[axis] == 0u) continue;
      uint shape = lattice_word(side_word(cell_number(bricks, cell), sides[axis], kShapeWord));
      ivec3 way = ivec3(equal(ivec3(axis), ivec3(0, 1, 2))) * (sides[axis] % 2 * 2 - 1);
      if (dot(offset - way * shape_distance(shape), shape_normal(shape)) < 0) stride = way;
    }
    if (stride == ivec3(0)) break;
    cell += stride;
  }
  return Start(level, cell, clamp(point, cell + 0.01, cell + 0.99));
}

// Moves it by less than a cell, as far as walls allow.
Start shifted(Start start, vec3 shift) {
  ivec4 bricks = lattice.levels[start.level].bricks;
  vec3 point = start.point + shift;
  for (int axis = 0; axis < 3; ++axis) {
    int way = clamp(int(floor(point[axis])) - start.cell[axis], -1, 1);
    uint walls = walls_of(bricks, start.cell) >> 2 * axis + max(way, 0);
    if ((walls & kWall) == 0u) start.cell[axis] += way;
  }
  return Start(start.level, start.cell, clamp(point, start.cell + 0.01, start.cell + 0.99));
}

struct Traced {
  vec3 sky;     // the share of the environment that arrives
  vec3 light;   // from a surface
  float range;  // to that, in metres
};

// Where a ray stands. `side` is the word of the wall that stopped it, or 0.
struct Walk {
  ivec3 cell;
  int side;
  uvec3 stops;
  float t;
};

// Until it leaves the level, meets a wall, or has gone `reach` cells.
void walk_level(inout Walk walk, ivec4 bricks, vec3 origin, vec3 direction, float reach) {
  bvec3 rises = greaterThan(direction, vec3(0));
  ivec3 ways = 2 * ivec3(rises) - 1;
  ivec3 sides = ivec3(0, 2, 4) + ivec3(rises);
  vec3 rate = ways / max(abs(direction), 1e-9);
  ivec3 last = bricks.xyz * kBrickSide - 1;
  bool going = has_cell(bricks, walk.cell);
  int steps = 0;
  if (going) {
    do {
      uint brick = lattice_word(lattice.gaps + brick_number(bricks, walk.cell >> 2));
      // Along each axis, the next layer that may stop it, or the last of the empty bricks around.
      ivec3 within = walk.cell & 3;
      ivec3 layers = ivec3(brick) >> 4 * sides & 15;
      ivec3 spare = ivec3(kBrickSide * max(int(brick >> 24) - 1, 0));
      ivec3 ahead = mix(within - findMSB(layers & (ivec3(2) << within) - 1 | 1),
                        findLSB((layers | 8) >> within), rises);
      ivec3 end = clamp(walk.cell + ways * (ahead + spare), ivec3(0), last);
      vec3 exits = (vec3(end + ivec3(rises)) - origin) * rate;
      walk.t = min(exits.x, min(exits.y, exits.z));
      int axis = walk.t == exits.x ? 0 : walk.t == exits.y ? 1 : 2;
      bvec3 crosses = equal(ivec3(axis), ivec3(0, 1, 2));
      ivec3 reached = ivec3(floor(origin + walk.t * direction));
      walk.cell = mix(clamp(reached, min(walk.cell, end), max(walk.cell, end)), end, crosses);

      int side = axis == 0 ? sides.x : axis == 1 ? sides.y : sides.z;
      int layer = axis == 0 ? end.x : axis == 1 ? end.y : end.z;
      ivec3 stride = ivec3(crosses) * ways;
      if ((brick >> 4 * side + (layer & 3) & 1u) != 0u && walk.t < reach) {
        int cell = cell_number(bricks, walk.cell);
        uint walls = lattice_word(lattice.cells + cell) >> side;
        int first = side_word(cell, side, 0);
        if ((walls & kWall) != 0u) {
          // A ray that draws away from a slope has only met its stairs, and goes on one cell aside.
          if (dot(shape_normal(lattice_word(first)), direction) < -0.03) walk.side = first;
          origin -= stride;
          stride = ivec3(0);
        } else if ((walls & kFilter) != 0u) {
          walk.stops += unpack_stops(lattice_word(first + kLightWord));
        }
      }
      walk.cell += stride;
      // One that is caught in a crease is in the dark.
      if (steps == kMostSteps) walk.stops += 1023u;
      going =
          walk.side == 0 && walk.t < reach && ++steps <= kMostSteps && has_cell(bricks, walk.cell);
    } while (going);
  }
}

// From a surface with that normal, for at most `reach` metres. `light` is the word of a wall that
// holds its radiance.
Traced trace(Start start, vec3 normal, vec3 direction, float reach, int light) {
  Walk walk = Walk(start.cell, 0, uvec3(0), 0.0);
  float range = 0;
  for (bool going = start.level < lattice.level_count; going;) {
    LatticeLevel level = lattice.levels[start.level];
    walk.cell = start.cell;
    walk.t = 0;
    walk_level(walk, level.bricks, start.point, direction, (reach - range) / level.cell);
    range += walk.t * level.cell;
    going = walk.side == 0 && range < reach && start.level + 1 < lattice.level_count;
    if (!going) break;
    // A centre that it has reached is on the right side of everything. The lift keeps it clear of
    // its own surface, which the next level knows less exactly.
    bool entered = has_cell(level.bricks, start.cell);
    vec3 position = level.corner + level.cell * (entered ? walk.cell + 0.5 : start.point);
    start =
        start_at(start.level + 1, position + 0.1 * lattice.levels[start.level + 1].cell * normal);
  }
  vec3 through = exp2(vec3(walk.stops) / -kStepsInStop);
  if (walk.side == 0) return Traced(through, vec3(0), kEndless);
  return Traced(vec3(0), through * unpack_radiance(lattice_word(walk.side + light)), range);
}

// Weighted sums over the rays of one lobe. The environment is known exactly, so rays need only tell
// what share of it arrives (Heitz et al. 2018).
struct Tally {
  vec3 sky;
  vec3 sky_seen;
  vec3 light;
  float weight;
};

Tally empty_tally() { return Tally(vec3(1e-20), vec3(1e-20), vec3(0), 1e-20); }

void count_ray(inout Tally tally, Traced ray, vec3 sky, float weight) {
  tally.sky += weight * sky;
  tally.sky_seen += weight * sky * ray.sky;
  tally.light += weight * ray.light;
  tally.weight += weight;
}

// Its bits by turns, so that each aligned square is a run of numbers.
int interleaved(ivec2 place) {
  ivec2 bits = (place & 1) | (place & 2) << 1 | (place & 4) << 2 | (place & 8) << 3;
  return bits.x | bits.y << 1;
}

// The setting, rounded up.
int axis_count() { return (settings.global_illumination_axes + 63) / 64 * 64; }
