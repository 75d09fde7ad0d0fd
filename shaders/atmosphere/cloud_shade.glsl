// The clouds' shadows on the scene. Follows the declaration of `sky`.
#include "shaders/atmosphere/cloud_layer.glsl"
#include "shaders/atmosphere/sight.glsl"

// What multiplies the shading block's sun for a ray that leaves a point with this slope.
float light_through_clouds(vec3 position, vec2 slope) {
  float height = height_above(position, sky.clouds.base);
  vec2 place = place_in_pattern(position.xy - slope * height, cloud_periods_a_metre()) - sky.drift;
  float depth = cloud_depth_at(place) * clamp(1 - height / sky.clouds.thickness, 0.0, 1.0);
  return mix(1.0, exp(-depth), sky.clouds.shadow_strength) / sky.clouds.mean_sunlight;
}
