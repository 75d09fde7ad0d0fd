// Looks up the cloudless sky. Follows the declaration of `environment_image`.
#include "shaders/atmosphere/optics.glsl"
#include "shaders/atmosphere/records.glsl"
#include "shaders/lighting/directions.glsl"

layout(std140, binding = kSkyBlock) uniform SkyBlock { Sky sky; };

// Between the wide glow of small particles and the tight one of large droplets.
float haze_phase(float cosine) {
  return mix(scattering_phase(cosine, 0.6), scattering_phase(cosine, 0.88), 0.3);
}

// Below the horizon it stays as it is there.
vec3 clear_sky(vec3 direction) {
  const float rows = kClearSkyWidth / 2;
  vec2 place =
      vec2(panorama_place(direction).x, (0.5 + (rows - 1) * sqrt(max(direction.z, 0.0))) / rows);
  float level = findMSB(textureSize(environment_image, 0).x / kClearSkyWidth);
  return textureLod(environment_image, vec3(place, kClearSkyLayer), level).rgb +
         textureLod(environment_image, vec3(place, kSkyGlowLayer), level).rgb *
             haze_phase(dot(direction, sky.lights.to_main));
}
