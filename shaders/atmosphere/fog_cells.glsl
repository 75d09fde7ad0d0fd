// The cells of volumetric fog: a layer of the grid of rays for each step of each camera.
#include "shaders/atmosphere/grids.glsl"
#include "shaders/atmosphere/optics.glsl"

#ifndef FOG_CELL_ACCESS
#define FOG_CELL_ACCESS readonly
#endif

layout(std430, binding = kFogCellStorage) restrict FOG_CELL_ACCESS buffer FogCells {
  uvec2 fog_cells[];
};

// As a share of the range. Near cells are short, as they are narrow.
float fog_cell_start(float cell) {
  float root = cell / air_grids.fog_steps;
  return root * root;
}

// Once the cells have been summed: up to a share of the range.
Veil summed_fog(vec2 pixel, int camera, float share) {
  float cell = min(floor(sqrt(share) * air_grids.fog_steps), air_grids.fog_steps - 1.0);
  GridPlace place = grid_place(pixel, air_grids.fog_rays);
  int row = int(air_grids.fog_rays.x);
  int layer = (camera - air_grids.first_fog_camera) * air_grids.fog_steps + int(cell);
  int last = grid_index(place.ray, layer, air_grids.fog_rays);
  int first = grid_index(place.ray, layer - int(cell > 0), air_grids.fog_rays);
  vec4 before = cell > 0 ? GRID_VALUE(fog_cells, first, row, place.share) : vec4(0, 0, 0, 1);
  vec4 after = GRID_VALUE(fog_cells, last, row, place.share);

  // The fog is even within the cell.
  float way = (share - fog_cell_start(cell)) / (fog_cell_start(cell + 1) - fog_cell_start(cell));
  float depth = max(log(max(before.a, 1e-9) / max(after.a, 1e-9)), 0.0);
  return Veil(vec3(before.a * exp(-depth * way)),
              mix(before.rgb, after.rgb, way * mean_decay(depth * way) / mean_decay(depth)));
}
