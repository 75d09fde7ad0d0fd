// The work lists of the tracer. list.comp lists the tiles that may see glass. Then, for as many of
// those at a time as there is room for, follow.comp follows their paths and the forks that these
// leave, land.comp shades what they land on, and add.comp adds it all to the pixels.
#include "shaders/geometry/views.glsl"
#include "shaders/glass/sampler.glsl"
#include "shaders/glass/sums.glsl"

// What a path adds up to is a chain: its own end, and its landings and forks. Each is put in right
// after the branch that leaves it, so the order is the same in every run.
struct PathEnd {
  vec3 radiance;
  uint link;
};

// A link is how its own branch ended, in the top bits, and what comes next.
const uint kStateShift = 29u;
const uint kToFork = 1u << 28u;
const uint kChainEnd = (1u << kStateShift) - 1u;
const uint kNoGlass = 0u;
const uint kSeenFromOutside = 1u;
const uint kSeenFromInside = 2u;
const uint kGivenUp = 3u;

// A tile is the pixel at its corner, with this bit if it has glass behind the eye.
const uint kGlassBehindEye = 1u;

layout(std430, binding = kTraceTileStorage) restrict buffer Tiles {
  RoundCounts counts;
  uint tiles[];
};
layout(std430, binding = kPathEndStorage) restrict buffer PathEnds { PathEnd path_ends[]; };
layout(std430, binding = kLandingStorage) restrict buffer Landings { Landing landings[]; };
layout(std430, binding = kForkStorage) restrict buffer Forks { Fork forks[]; };
layout(std430, binding = kMediumStorage) restrict buffer ForkMedia { uint fork_media[]; };

layout(location = 0) uniform int traced_camera;
// The first path of each pixel, and the end of those that are wanted.
layout(location = 1) uniform ivec2 wanted_paths;
// Of the round.
layout(location = 2) uniform uint first_tile;
// The first of the paths, forks or landings that a dispatch takes, and their end.
layout(location = 3) uniform uvec2 work;

// Read from a storage block, the view would take up registers.
layout(std140, binding = kViewBlock) uniform BoundView { View bound_view; };

void load_traced_view() {
  view_index = traced_camera;
  view = bound_view;
}

ivec3 chosen_pixel() { return ivec3(sampled_pixel & 0xffffu, sampled_pixel >> 16, traced_camera); }

bool is_in_picture() { return all(lessThan(vec2(chosen_pixel().xy), view.size)); }

// One of the paths of the tile with that corner.
void choose_path(uint corner, uint path) {
  uint pixel = path % kTilePaths / kPathsAtOnce;
  sampled_pixel = corner + (pixel % kTraceTile | pixel / kTraceTile << 16);
  sample_index = wanted_paths.x + path % kPathsAtOnce;
}

uint tile_of(uint path) { return tiles[first_tile + path / kTilePaths]; }

// One of those of the round.
void choose_listed_path(uint path) { choose_path(tile_of(path) & ~kGlassBehindEye, path); }

bool is_wanted() {
  ivec3 here = chosen_pixel();
  if (!is_in_picture() || sample_index >= wanted_paths.y || !has_ray(here.xy)) return false;
  return wanted_paths.x == 0 ||
         !has_converged(imageLoad(path_sums, here), imageLoad(path_squares, here).x);
}

// Where the chosen path passes through the picture.
vec2 path_start() {
  return chosen_pixel().xy + glass_inputs.pixel_spread * (sample_pair(0u) - 0.5);
}

// llvmpipe ends each loop after its first round, once a shader has run too many in all.
bool loops_still_run() {
  int rounds = 0;
  for (int left = wanted_paths.y + 2; left > 0 && rounds < 2; left >>= 1) ++rounds;
  return rounds == 2;
}
