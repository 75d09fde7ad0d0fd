// A band just outside the pixels that seeds.pass.glsl found.
#include "shaders/annotations/samples.glsl"

layout(binding = kSeedUnit) uniform usampler2DArray seeds;
layout(binding = kReachUnit) uniform usampler2DArray reaches;

float seed_cover(uint seed) { return seed != 0u ? float((seed >> 29) + 1u) / 8 : 0.0; }

vec4 outline_layer(ivec3 here) {
  vec2 among_blocks = (here.xy + 0.5) / kOutlineBlock / textureSize(reaches, 0).xy;
  uvec4 near = textureGather(reaches, vec3(among_blocks, here.z));
  float outside = 1 - seed_cover(texelFetch(seeds, here, 0).x);
  // Nearly every pixel looks at itself alone.
  int reach = outside > 0 ? int(max(max(near.x, near.y), max(near.z, near.w))) : 0;
  ivec2 low = max(here.xy - reach, ivec2(0));
  ivec2 high = min(here.xy + reach, textureSize(seeds, 0).xy - 1);

  float depth = 0;
  uint nearest = 0u;
  for (int y = low.y; y <= high.y; ++y) {
    for (int x = low.x; x <= high.x; ++x) {
      uint seed = texelFetch(seeds, ivec3(x, y, here.z), 0).x;
      float within =
          float(seed >> 24 & 31u) + seed_cover(seed) - distance(vec2(x, y), vec2(here.xy));
      if (within > depth) {
        depth = within;
        nearest = seed;
      }
    }
  }
  return layer_of(vec4(unpackUnorm4x8(nearest).rgb, outside), min(depth, 1.0));
}
