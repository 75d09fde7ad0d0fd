// Where the layer of clouds is, and the shadows that it casts. Follows the declaration of `sky`.
#include "shaders/atmosphere/optics.glsl"

float cloud_periods_a_metre() { return 1 / (kCloudPeriod * sky.clouds.size); }

// The distances between which a ray is in the layer, from a height above its base. The second is
// no greater than the first if it never is.
vec2 span_in_clouds(float height, float rise) {
  rise = abs(rise) < 1e-6 ? 1e-6 : rise;
  vec2 ends = (vec2(0, sky.clouds.thickness) - height) / rise;
  return vec2(max(min(ends.x, ends.y), 0.0), max(ends.x, ends.y));
}

// The way to the main light, as shadows take it: a low one would cross the layer without end.
vec3 up_through_clouds() {
  vec3 to_light = sky.lights.to_main;
  return vec3(to_light.xy / max(to_light.z, 0.1), 1);
}

#ifndef CLOUD_SHADOW_ACCESS
#define CLOUD_SHADOW_ACCESS readonly
#endif

// For each place on the layer's base, the root of the optical depth toward the light.
layout(std430, binding = kCloudShadowStorage) restrict CLOUD_SHADOW_ACCESS buffer CloudShadows {
  float cloud_shadows[];
};

// `place` is in periods.
float cloud_depth_at(vec2 place) {
  int side = sky.clouds.shadow_side;
  vec2 at = fract(place) * side;
  ivec2 low = ivec2(at) & side - 1;
  ivec2 high = low + 1 & side - 1;
  vec2 f = fract(at);
  float root = mix(
      mix(cloud_shadows[low.y * side + low.x], cloud_shadows[low.y * side + high.x], f.x),
      mix(cloud_shadows[high.y * side + low.x], cloud_shadows[high.y * side + high.x], f.x), f.y);
  return root * root;
}
