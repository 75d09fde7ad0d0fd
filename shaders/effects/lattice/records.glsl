// What the device knows about the lattice of lattice.glsl. Also compiled as C++.
#pragma once

const int kMostLatticeLevels = 4;
const int kBrickSide = 4;
const int kBrickCells = 64;
// A cell has six sides, and a side these words.
const int kShapeWord = 0;
const int kGlowWord = 1;
const int kLightWord = 2;  // and the next
const int kSideWords = 4;

// The lattice's memory begins with an indirect dispatch over its list of sides, the length of that
// list, and its length so far while it is being drawn.
const int kListLengthWord = 3;
const int kListedWord = 4;
const int kLatticeHeadWords = 8;
const int kListGroup = 64;

// A box of cells. Lengths are in metres from the lattice's origin.
struct LatticeLevel {
  vec3 corner;
  float cell;
  ivec4 bricks;  // along each axis, and the number of its first
  // Within these, in cells, it alone serves; toward a face that cuts the scene, the next one too.
  vec3 sure_low;
  float fade;
  vec3 sure_high;
  float unused;
};

struct LatticeBlock {
  vec3 cell;
  int level_count;
  vec3 offset;
  float exposure;
  // Where its tables start, in words. Bricks come first.
  int gaps;
  int cells;
  int sides;
  int list;
  // From its origin to where lights that fade with distance are seen from.
  vec3 eye;
  float unused;
  LatticeLevel levels[kMostLatticeLevels];
};

// A line along which rays go, either way. Any power of two in a row, from a multiple of that
// number, are spread over the whole sphere.
struct SkyAxis {
  vec3 forward;
  float solid_angle;  // that each of its two directions stands for
  // The environment's radiance, in any unit, seen along it and against it.
  vec4 sky_ahead;
  vec4 sky_behind;
};

// Of an octahedral map from directions to axes.
const int kAxisTableSide = 32;
