// What the device knows about the bundles of bundles.glsl. Also compiled as C++.
#pragma once

struct BundleHeader {
  // Their centre, as a cell and an offset, and the radius of what they cover.
  vec3 cell;
  float radius;
  vec3 offset;
  float axes;
};

// Any 4 or 16 in a row, from a multiple of that number, are spread over the whole sphere.
struct BundleAxis {
  vec3 forward;
  float solid_angle;  // that each of its two directions stands for
  vec3 right;
  float texel_width;
  vec3 down;
  float texel_height;
  // The environment's radiance, in any unit, seen along it and against it.
  vec4 sky_ahead;
  vec4 sky_behind;
};

// Of an octahedral map from directions to axes.
const int kAxisTableSide = 32;
// Bounds the work of a ray through a great pile.
const uint kLongestBundleList = 1024u;
