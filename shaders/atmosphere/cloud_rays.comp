// Marches each camera's grid of rays through the clouds.
#include "shaders/atmosphere/clouds.glsl"
#include "shaders/atmosphere/grids.glsl"
#include "shaders/effects/common.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(std430, binding = kCloudRayStorage) restrict writeonly buffer CloudRays {
  uvec2 cloud_rays[];
};

void main() {
  ivec3 here = ivec3(gl_GlobalInvocationID);
  if (any(greaterThanEqual(vec2(here.xy), air_grids.cloud_rays))) return;
  select_view(here.z);
  Sight sight = sight_at(grid_pixel(here.xy, air_grids.cloud_rays));
  vec2 place = place_in_pattern(sight.origin.xy, cloud_periods_a_metre()) - sky.drift;
  vec3 start = vec3(place / cloud_periods_a_metre(), height_above(sight.origin, sky.clouds.base));
  cloud_rays[grid_index(here.xy, here.z, air_grids.cloud_rays)] = pack_halves(
      march_clouds(start, sight.direction, sky.clouds.steps, gradient_noise(vec2(here.xy))));
}
