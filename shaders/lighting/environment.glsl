// Light from all around: a gradient, or an image. With the option at 2, the image is only seen.
//! option ENVIRONMENT_IMAGE 1 2
#include "shaders/lighting/shading.glsl"
#include "shaders/materials/bsdf.glsl"

#if ENVIRONMENT_IMAGE

// Equirectangular. Each level is blurred by a lobe of twice the alpha of the one before.
layout(binding = kEnvironmentUnit) uniform sampler2DArray environment_image;
// The mean radiance over a cosine lobe.
layout(binding = kIrradianceUnit) uniform sampler2DArray irradiance_image;

vec3 image_place(vec3 direction) {
  vec3 d = direction * mat3(shading.environment_axes);
  return vec3(0.5 - atan(d.y, d.x + 1e-30) / (2 * kPi), atan(length(d.xy), d.z) / kPi, 0);
}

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

// A rough lobe leans from the mirror direction toward the normal (Lagarde and de Rousiers 2014).
vec3 specular_environment(vec3 mirrored, vec3 normal, float alpha) {
  vec3 direction = mix(normal, mirrored, (1 - alpha) * (sqrt(1 - alpha) + alpha));
  return shading.environment_scale *
         textureLod(environment_image, image_place(direction), image_level(alpha)).rgb;
}

#else

// Radiance is linear in direction, so a lobe gathers the radiance of its mean direction, which for
// a cosine lobe is two thirds of the normal.
vec3 gradient(vec3 mean_direction) {
  return shading.environment_mean +
         shading.environment_slope * dot(mean_direction, shading.environment_axes[2].xyz);
}

vec3 diffuse_environment(vec3 normal) { return gradient(normal * (2.0 / 3.0)); }

vec3 specular_environment(vec3 mirrored, vec3 normal, float alpha) {
  return gradient(mix(mirrored, normal * (2.0 / 3.0), alpha));
}

#endif

// A normal map can aim a reflection into the surface itself. That part of the lobe shows the
// surface, as dull as its neighbourhood, and not the sky behind it.
vec3 reflected_sky(vec3 to_eye, vec3 normal, float alpha, vec3 unmapped_normal, vec3 own_radiance) {
  vec3 mirrored = reflect(-to_eye, normal);
  vec3 sky = specular_environment(mirrored, normal, alpha);
  if (NORMAL_MAPS == 0) return sky;
  return mix(own_radiance, sky, smoothstep(-alpha - 0.1, 0.0, dot(mirrored, unmapped_normal)));
}

vec3 reflect_environment(Bsdf b, vec3 unmapped_normal) {
  vec3 normal = b.normal;
  float alpha = b.alpha;
#if ANISOTROPY
  // A stretched lobe gathers about what a round one does on a surface that bends that way
  // (McAuley 2015).
  float stretch = 1 - b.alpha / b.grain_alpha;
  vec3 across = cross(b.normal, b.grain);
  vec3 bent = unit_or(b.to_eye - across * dot(b.to_eye, across), normal);
  normal = normalize(mix(normal, bent, stretch * sqrt(b.grain_alpha)));
  alpha = sqrt(b.alpha * b.grain_alpha);
#endif
  vec3 irradiance = diffuse_environment(b.normal);
  vec3 own = (b.diffuse_albedo + b.f0) * irradiance;
  vec3 radiance = (b.diffuse_albedo + b.sheen_albedo) * irradiance +
                  b.specular_albedo * reflected_sky(b.to_eye, normal, alpha, unmapped_normal, own);
#if CLEARCOAT
  radiance +=
      b.coat_albedo * reflected_sky(b.to_eye, b.coat_normal, b.coat_alpha, unmapped_normal, own);
#endif
  return radiance;
}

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
