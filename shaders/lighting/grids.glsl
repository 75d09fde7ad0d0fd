// Finds what may reach a point among things that grids list: lights, or decals.
#include "shaders/geometry/views.glsl"
#include "shaders/lighting/table.glsl"

// The first word of a grid's list at a point, and the end. Its numbers count from the texel `base`.
ivec2 list_at(int base, int grid, ivec4 head, vec3 position) {
  vec3 corner = to_eye_space(lighting_floats(grid + 1).xyz, lighting_floats(grid + 2).xyz);
  vec3 cell = floor((position - corner) * intBitsToFloat(head.z));
  bool inside =
      all(greaterThanEqual(cell, vec3(0))) && all(lessThan(cell, lighting_floats(grid + 3).xyz));
  if (!inside) return ivec2(0);
  vec3 kept = lighting_floats(grid + 4).xyz;
  cell -= kept * floor((cell + 0.5) / kept);
  int texel = base + head.y + int((cell.z * kept.y + cell.y) * kept.x + cell.x);
  return lighting_words(texel).xy + 4 * base;
}

int listed_number(int word) {
  ivec4 words = lighting_words(word >> 2);
  ivec2 pair = (word & 2) != 0 ? words.zw : words.xy;
  return (word & 1) != 0 ? pair.y : pair.x;
}

// The grids of the view's world. They are sorted by world, with those in every world first.
struct GridWalk {
  int base;
  ivec4 grids;
  int skipped;
  int turn;
  ivec2 list;
};

GridWalk begin_walk(int base) {
  ivec4 grids = lighting_words(base);
  grids.x += base;
  int skipped = first_record_from(view.world, grids.x, kGridTexels, grids.y, grids.z) - grids.y;
  return GridWalk(base, grids, skipped, 0, ivec2(0));
}

bool next_grid(inout GridWalk walk, vec3 position) {
  int number = walk.turn < walk.grids.y ? walk.turn : walk.turn + walk.skipped;
  ++walk.turn;
  if (number >= walk.grids.z) return false;
  int grid = walk.grids.x + number * kGridTexels;
  ivec4 head = lighting_words(grid);
  if (head.x > view.world) return false;
  walk.list = list_at(walk.base, grid, head, position);
  return true;
}

// Runs what lies between these for each `number` that is listed at a position in eye space. The
// lights' grids have a `base` of 0.
#define FOR_EACH_LISTED(base, position, number) \
  GridWalk walk = begin_walk(base);             \
  if (next_grid(walk, position)) do {           \
      if (walk.list.x < walk.list.y) do {       \
          int number = listed_number(walk.list.x);
#define END_LISTED(position)           \
  }                                    \
  while (++walk.list.x < walk.list.y); \
  }                                    \
  while (next_grid(walk, position))
