// The whole sky and the land below it, without the discs of the sun and the moon, which light the
// scene by themselves. The clouds are those above the origin.
//! option CLOUDS 1
#include "shaders/atmosphere/clouds.glsl"
#include "shaders/effects/common.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 0) writeonly uniform image2DArray panorama;

void main() {
  vec2 angles = (gl_GlobalInvocationID.xy + 0.5) / imageSize(panorama).xy * vec2(2 * kPi, kPi);
  vec3 direction = vec3(sin(angles.y) * vec2(-cos(angles.x), sin(angles.x)), cos(angles.y));
  vec3 above = direction.z > 0 ? direction : vec3(normalize(direction.xy), 0);
  vec3 radiance = clear_sky(above);
  vec3 ambient = mean_clear_sky();
#if CLOUDS
  vec3 start = vec3(-sky.panorama_drift / cloud_periods_a_metre(),
                    -max(sky.clouds.base, sky.clouds.thickness));
  vec4 clouds = march_clouds(start, above, sky.clouds.steps / 2, 0.5);
  radiance = radiance * clouds.a + clouds.rgb;
  float depth = 0.5 * sky.clouds.extinction * sky.clouds.thickness;
  ambient =
      mix(ambient, diffused_light(depth, 0.0, ambient), sky.clouds.coverage * (1 - exp(-depth)));
#endif
  vec3 land = sky.air.ground_color * (ambient + sky.lights.on_ground / kPi);
  radiance = mix(land, radiance, exp(14 * min(direction.z, 0.0)));
  imageStore(panorama, ivec3(gl_GlobalInvocationID), vec4(min(radiance, kMostRadiance), 1));
}
