// The trees that rays walk, and what glass asks of a picture. Also compiled as C++.
//
// Trees lie in the vertex table, so they take no texture unit. A node is four texels: the low and
// the high corner of each of two children, with the child's reference after its low corner. A
// reference counts texels from its tree's root.
#pragma once

const int kNodeTexels = 4;
// No path from a root to a leaf is longer.
const int kTreeDepth = 28;

// A reference to a leaf has a count of items in its top four bits.
const uint kCountShift = 28u;
const uint kPlaceMask = 0x0fffffffu;
const uint kMostLeafItems = 4u;
const uint kNoChild = 0xffffffffu;

// An item of a mesh's tree: three corners, with the face's row in the face table after the first.
const int kTriangleTexels = 3;

// An item of a world's tree: one record of the instance table.
struct Body {
  uint record;
  uint mesh_root;
  // Solids with the same volume, priority and index are one.
  uint volume;
  uint rank;  // the priority in the high half, and how small it is; 0 unless it is a solid of glass
  vec3 absorption;
  float ior;
};

const int kBodyTexels = 2;

// The trees of one world. Their boxes count from the cell.
struct WorldTrees {
  vec3 cell;
  int world;
  uint glass_root;
  uint whole_root;  // of all bodies; only while glass is traced
  vec2 unused;
};

const int kWorldTexels = 2;

const int kGlassBlock = 17;
struct GlassInputs {
  // A list that is sorted by world, of those that have glass.
  int first_world;
  int world_count;
  float sun_spread;  // the tangent of its angular radius
  int shadow_rays;   // toward a light with no extent
  vec2 shift;        // by a `refraction` of 1: a share of the picture's height, and the most
  float relative_error;
  float absolute_error;
  float min_samples;
  int max_bounces;
  uint seed;
  uint low_discrepancy;
  float pixel_spread;  // 1 if paths start anywhere in their pixel, or 0
  float unused;
  vec2 to_center;  // of a pixel, from its first sample
};

// A dispatch of the tracer follows so many paths for each pixel.
const int kPathsAtOnce = 4;
const int kMostMedia = 16;

// What the tracer reports. The first two are the least record that was one medium too many.
struct TraceReport {
  uint crowding_eye;
  uint crowding_path;
  uint pixels;
  uint converged;
  uint fewest;
  uint most;
  uint total_low;
  uint total_high;
};

const int kTraceReportStorage = 25;
