// Rays from the sun (Mitchell 2007), in three stages: the open sky around the sun, at a low
// resolution; that smeared away from the sun; and the picture with the smear added.
//! option STAGE 1 2
//! option CLOUDS 1
#include "shaders/atmosphere/records.glsl"
#include "shaders/effects/picture.glsl"
#include "shaders/effects/projection.glsl"
#include "shaders/gl/screen_pass.glsl"
#include "shaders/lighting/shading.glsl"

#if CLOUDS
layout(std140, binding = kSkyBlock) uniform SkyBlock { Sky sky; };
#include "shaders/atmosphere/cloud_shade.glsl"
#endif

layout(binding = kFirstInputUnit) uniform sampler2DArray source;

// Of a texel of the output, as a share of the picture.
layout(location = 1) uniform vec2 texel;

FLOAT_OUTPUT(0, result);

float open_sky(vec2 place, int camera) {
  float open = 0;
  for (int i = 0; i < 4; ++i) {
    vec2 corner = place + texel * (vec2(i & 1, i >> 1) - 0.5) / 2;
    open += hit_at(ivec3(corner * view.size, camera)).instance == kNothing ? 0.25 : 0;
  }
  vec3 direction = ray_at(pixel_at(place)).direction;
  direction /= max(length(direction), 1e-9);
#if CLOUDS
  open *= min(light_through_clouds(vec3(0), direction.xy / max(direction.z, 0.02)), 4.0);
#endif
  float away = 1 - dot(direction, shading.to_sun);
  return open * (0.4 * exp(-away / 0.01) + 0.25 * exp(-away / 0.08));
}

float smeared(vec2 place, ivec3 here) {
  const float taps = 48;
  vec3 sun = find_pixel(shading.to_sun, view.size / 2, 12);
  if (sun.z <= 0 || view.orthographic != 0) return 0.0;
  vec2 stride = (place_of(sun.xy) - place) * (settings.light_shafts_density / taps);
  place += stride * gradient_noise(vec2(here.xy));
  float decay = pow(max(settings.light_shafts_decay, 1e-9), 16 / taps);
  float sum = 0;
  for (float i = 0, weight = 1; i < taps; ++i, weight *= decay) {
    sum += weight * textureLod(source, vec3(place + i * stride, here.z), 0).r;
  }
  return sum / taps;
}

void run(ivec3 here) {
  load_shading();
  vec2 place = (here.xy + 0.5) * texel;
#if STAGE == 0
  WRITE(result, vec4(open_sky(place, here.z)));
#elif STAGE == 1
  WRITE(result, vec4(smeared(place, here)));
#else
  vec3 rays = shading.sun_irradiance *
              (settings.light_shafts_strength * textureLod(source, vec3(place, here.z), 0).r);
  vec4 c = texelFetch(picture, here, 0);
  WRITE(result, vec4(min(c.rgb + rays, kMostRadiance), mix(c.a, 1.0, min(brightest(rays), 1.0))));
#endif
}
