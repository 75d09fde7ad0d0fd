// Joins the glow to the scene.
//! option DIRT_IMAGE 1
#include "shaders/effects/picture.glsl"

layout(binding = kBloomUnit) uniform sampler2DArray bloom_glow;
layout(binding = kDirtUnit) uniform sampler2DArray dirt_image;

vec3 lens_dirt(vec2 place) {
#if DIRT_IMAGE
  vec3 texel = textureLod(dirt_image, vec3(fract(place * settings.bloom_dirt_scale), 0), 0).rgb;
  return texel * texel;
#else
  // Specks out of focus, of three sizes, each in a cell of its own.
  vec2 p = place * picture_size() / picture_size().y * settings.bloom_dirt_scale;
  float sum = 0;
  for (int size = 0; size < 3; ++size) {
    p = mat2(0.8, 0.6, -0.6, 0.8) * p * (size == 0 ? 6.0 : 1.9);
    vec3 speck = random3(uvec3(ivec2(floor(p)), size));
    float radius = 0.15 + 0.3 * speck.z;
    float away = distance(fract(p), mix(vec2(radius), vec2(1 - radius), speck.xy)) / radius;
    sum += (1 - smoothstep(0.6, 1.0, away)) * fract(speck.x * 97);
  }
  return vec3(sum);
#endif
}

vec3 bloom(vec3 c, vec3 place) {
  vec3 glow = textureLod(bloom_glow, place, 0).rgb * settings.bloom_strength;
  if (settings.bloom_dirt_strength > 0) {
    glow *= 1 + settings.bloom_dirt_strength * lens_dirt(place.xy);
  }
  // The modes of image editors are for values up to 1, and leave what is above that alone.
  vec3 shown = min(c, 1.0);
  int mode = settings.bloom_blend_mode;
  if (mode == kBloomBlendScreen) return c + (1 - shown) * min(glow, 1.0);
  if (mode == kBloomBlendSoftLight) return c + (sqrt(shown) - shown) * min(2 * glow, 1.0);
  if (mode == kBloomBlendReplace) return glow;
  return c * (mode == kBloomBlendMix ? 1 - settings.bloom_mix : 1.0) + glow;
}
