// Light from all around: a gradient, or an image. With the option at 2, the image is only seen.
//! option ENVIRONMENT_IMAGE 1 2
#include "shaders/effects/surroundings/lookup.glsl"
#include "shaders/lighting/directions.glsl"
#include "shaders/lighting/shading.glsl"
#include "shaders/materials/bsdf.glsl"

vec3 in_environment(vec3 direction) { return direction * mat3(shading.environment_axes); }

// A rough lobe leans from the mirror direction toward the normal (Lagarde and de Rousiers 2014).
vec3 lobe_direction(vec3 mirrored, vec3 normal, float alpha) {
  return mix(normal, mirrored, (1 - alpha) * (sqrt(1 - alpha) + alpha));
}

#if ENVIRONMENT_IMAGE

// Equirectangular. Each level is blurred by a lobe of twice the alpha of the one before.
layout(binding = kEnvironmentUnit) uniform sampler2DArray environment_image;
// The mean radiance over a cosine lobe.
layout(binding = kIrradianceUnit) uniform sampler2DArray irradiance_image;

vec3 image_place(vec3 direction) { return vec3(panorama_place(in_environment(direction)), 0); }

float image_level(float alpha) { return max(shading.roughest_level + log2(max(alpha, 1e-6)), 0); }

vec3 background_image(vec3 direction, float alpha) {
  vec3 place = image_place(direction);
  float level = image_level(alpha);
  if (level == 0) return textureLod(environment_image, place, 0).rgb;
  // A blurred level has few texels, whose diamonds would show on the open sky.
  vec2 reach = 0.4 * min(level, 1) * exp2(level) / textureSize(environment_image, 0).xy;
  vec3 sum = vec3(0);
  for (int i = 0; i < 4; ++i) {
    vec2 corner = vec2(i & 1, i >> 1) * 2 - 1;
    sum += textureLod(environment_image, place + vec3(corner * reach, 0), level).rgb;
  }
  return sum / 4;
}

#endif

#if ENVIRONMENT_IMAGE == 1

vec3 diffuse_environment(vec3 normal) {
  return shading.environment_scale * textureLod(irradiance_image, image_place(normal), 0).rgb;
}

vec3 specular_environment(vec3 mirrored, vec3 normal, float alpha) {
  vec3 direction = lobe_direction(mirrored, normal, alpha);
  return shading.environment_scale *
         textureLod(environment_image, image_place(direction), image_level(alpha)).rgb;
}

#else

#include "shaders/lighting/gradient.glsl"

#endif

// The scene's own, whatever takes its place for the surface that is being shaded.
vec3 scene_radiance(vec3 normal) { return diffuse_environment(normal); }

vec3 scene_reflection(vec3 direction, float alpha) {
  return specular_environment(direction, direction, alpha);
}

#include "shaders/lighting/reflections.glsl"
// Which this uses.
#include "shaders/materials/ambient.glsl"

// What lies beyond all surfaces, as seen through a lobe. Behind a transparent background, that is
// the environment.
vec3 background(vec3 direction, float alpha) {
  vec3 radiance = shading.background_mean + shading.background_slope *
                                                dot(direction, shading.environment_axes[2].xyz) *
                                                (1 - max(alpha, shading.background_blur) / 3);
#if ENVIRONMENT_IMAGE
  radiance +=
      shading.background_scale * background_image(direction, max(alpha, shading.background_blur));
#endif
  return radiance;
}
