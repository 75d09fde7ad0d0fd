// A decal in the lighting table. Also compiled as C++.
//
// The decals' part of that table begins as the whole does, with a texel for their grids. Their
// records come next, and every number in that part counts from its start.
#pragma once
#include "shaders/gl/dialect.glsl"

struct DecalRecord {
  vec3 cell;
  int rank;  // a higher one lies on top
  vec3 offset;
  float least_facing;  // the cosine from its +Z at which a surface takes none of it
  // From an offset in the world to where its box fills -0.5 to 0.5, as rows. The fourth numbers are
  // the shares of its colour, its normal, and its occlusion, roughness and metal.
  mat3x4 to_box;
  uvec4 look;  // the first four words of a Look
  vec2 range;
  float range_fade;
  float depth_fade;
  float opacity;
  float unused_1;
  vec2 unused_2;
};

const int kDecalTexels = 8;
// At one point, from the top.
const int kMostDecalLayers = 16;
