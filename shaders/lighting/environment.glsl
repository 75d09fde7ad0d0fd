// Light from all around. Radiance is linear in direction, so a lobe gathers the radiance of its mean
// direction, which for a cosine lobe is two thirds of the normal.
#include "shaders/lighting/shading.glsl"
#include "shaders/materials/brdf.glsl"

vec3 environment_radiance(vec3 mean_direction) {
  return shading.environment_mean +
         shading.environment_slope * dot(mean_direction, shading.environment_up);
}

vec3 reflect_environment(Bsdf b) {
  vec3 diffuse_mean = b.normal * (2.0 / 3.0);
  vec3 specular_mean = mix(reflect(-b.to_eye, b.normal), diffuse_mean, b.alpha);
  return b.diffuse_albedo * environment_radiance(diffuse_mean) +
         b.specular_albedo * environment_radiance(specular_mean);
}

// With premultiplied alpha.
vec4 background(vec3 direction) {
  return vec4(
      shading.background_mean + shading.background_slope * dot(direction, shading.environment_up),
      shading.background_alpha);
}
