// Between a picture's pixels and a coarser grid of its rays, which no sample's jitter moves.
#include "shaders/atmosphere/records.glsl"
#include "shaders/atmosphere/sight.glsl"

layout(std140, binding = kAirGridBlock) uniform AirGridBlock { AirGrids air_grids; };

vec2 grid_pitch(vec2 rays) { return max(view.size - 1, 1e-3) / (rays - 1); }

vec2 grid_pixel(ivec2 ray, vec2 rays) { return vec2(ray) * grid_pitch(rays) - view.jitter; }

int grid_index(ivec2 ray, int layer, vec2 rays) {
  return (layer * int(rays.y) + ray.y) * int(rays.x) + ray.x;
}

// The first of the four rays about a pixel, and the way from it to the last.
struct GridPlace {
  ivec2 ray;
  vec2 share;
};

GridPlace grid_place(vec2 pixel, vec2 rays) {
  vec2 at = clamp((pixel + view.jitter) / grid_pitch(rays), vec2(0), rays - 1);
  vec2 first = min(floor(at), rays - 2);
  return GridPlace(ivec2(first), at - first);
}

// `cells` is an array of packed halves.
#define GRID_VALUE(cells, first, row, share)                                                  \
  mix(mix(unpack_halves(cells[first]), unpack_halves(cells[first + 1]), share.x),             \
      mix(unpack_halves(cells[first + row]), unpack_halves(cells[first + row + 1]), share.x), \
      share.y)
