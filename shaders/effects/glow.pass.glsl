// One level of a glow's pyramid. Going down, it blurs the level before. Going up, it also adds its
// share of what this level held on the way down (Jimenez 2014).
//! option FIRST 1
//! option UP 1
//! option FINE 1
#include "shaders/effects/bright_part.glsl"
#include "shaders/gl/screen_pass.glsl"

layout(binding = kFirstInputUnit) uniform sampler2DArray source;
layout(binding = kSecondInputUnit) uniform sampler2DArray same_level;
layout(location = 1) uniform vec2 texel;   // of this level, as a share of the picture
layout(location = 2) uniform vec3 bright;  // threshold, knee and clamp
layout(location = 3) uniform vec2 shares;  // of the source and the same level

FLOAT_OUTPUT(0, glow);

void run(ivec3 here) {
  vec2 place = (vec2(here.xy) + 0.5) * texel;
  vec2 source_texel = 1.0 / vec2(textureSize(source, 0).xy);
  // Taps a texel apart weigh odd and even ones alike. An axis that keeps its size is not blurred.
  vec2 reach = source_texel * min(2 * abs(texel - source_texel) / max(texel, source_texel), 1.0);
  const int side = FINE != 0 ? 3 : 2;
  vec3 sum = vec3(0);
  for (int i = 0; i < side * side; ++i) {
    vec2 offset = vec2(i % side, i / side) - 0.5 * (side - 1);
    vec2 weights = FINE != 0 ? 0.5 - 0.25 * abs(offset) : vec2(0.5);
    vec3 tap = textureLod(source, vec3(place + offset * reach, here.z), 0).rgb;
    if (FIRST != 0) tap = bright_part(tap, bright.x, bright.y, bright.z);
    sum += weights.x * weights.y * tap;
  }
#if UP
  sum = shares.x * sum + shares.y * texelFetch(same_level, here, 0).rgb;
#endif
  WRITE(glow, vec4(sum, 0));
}
