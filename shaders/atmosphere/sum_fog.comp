// Each cell of volumetric fog gets the light that is added up to its far end, and the share passed.
#define FOG_CELL_ACCESS
#include "shaders/atmosphere/fog_cells.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

void main() {
  ivec3 here = ivec3(gl_GlobalInvocationID);
  if (any(greaterThanEqual(vec2(here.xy), air_grids.fog_rays))) return;
  vec4 sum = vec4(0, 0, 0, 1);
  for (int i = 0; i < air_grids.fog_steps; ++i) {
    int index = grid_index(here.xy, here.z * air_grids.fog_steps + i, air_grids.fog_rays);
    vec4 cell = unpack_halves(fog_cells[index]);
    sum = vec4(sum.rgb + sum.a * cell.a * mean_decay(cell.a) * cell.rgb, sum.a * exp(-cell.a));
    fog_cells[index] = pack_halves(sum);
  }
}
