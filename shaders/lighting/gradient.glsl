// An environment that runs from ground to sky. Also compiled as C++; it follows `shading`.
#pragma once
#include "shaders/gl/dialect.glsl"

// Radiance is linear in direction, so a lobe gathers the radiance of its mean direction, which for
// a cosine lobe is two thirds of the normal.
SHARED vec3 gradient(IN(vec3) mean_direction) {
  return shading.environment_mean +
         shading.environment_slope * dot(mean_direction, vec3(shading.environment_axes[2]));
}

SHARED vec3 diffuse_environment(IN(vec3) normal) { return gradient(normal * (2.0f / 3.0f)); }

SHARED vec3 specular_environment(IN(vec3) mirrored, IN(vec3) normal, float alpha) {
  return gradient(mix(mirrored, normal * (2.0f / 3.0f), alpha));
}
