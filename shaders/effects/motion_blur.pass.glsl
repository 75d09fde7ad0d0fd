// Each pixel gathers, along the fastest motion near it, from the pixels that sweep over it
// (McGuire et al. 2012, with the weights of Jimenez 2014).
#include "shaders/effects/picture.glsl"
#include "shaders/geometry/hit.glsl"
#include "shaders/gl/screen_pass.glsl"

layout(binding = kFirstInputUnit) uniform sampler2DArray velocity;
layout(binding = kSecondInputUnit) uniform sampler2DArray fastest_in_tile;

FLOAT_OUTPUT(0, blurred);

const float kMostTaps = 64;

float depth_at(ivec3 texel) {
  Hit hit = hit_at(texel);
  return hit.instance == kNothing ? 1e30 : hit.t;
}

void run(ivec3 here) {
  vec4 own = texelFetch(picture, here, 0);
  vec2 own_smear = texelFetch(velocity, here, 0).xy;
  vec2 smear = texelFetch(fastest_in_tile, ivec3(here.xy / kTileSide, here.z), 0).xy;
  // What moves nearly as fast, but another way, keeps its own direction.
  if (length(own_smear) > 0.5 * length(smear)) smear = normalize(own_smear) * length(smear);
  float span = length(smear);
  float taps = span < 1 ? 0.0 : min(2 * ceil(span / 2), kMostTaps);
  float offset = span > kMostTaps ? gradient_noise(vec2(here.xy)) : 0.5;
  float t = depth_at(here);

  vec4 sum = vec4(0);
  float total = 0;
  for (float i = 0; i < taps; ++i) {
    vec2 step = smear * ((i + offset) / taps - 0.5);
    ivec3 at = ivec3(clamp(round(vec2(here.xy) + step), vec2(0), view.size - 1), here.z);
    // One in front counts if it sweeps this far. One behind shows while this pixel's surface is
    // away.
    float behind = clamp(0.5 + (depth_at(at) - t) / max(0.02 * abs(t), 1e-20), 0.0, 1.0);
    vec2 lengths = abs(smear / span * mat2(texelFetch(velocity, at, 0).xy, own_smear));
    vec2 reaches = clamp(lengths / 2 - length(step) + 0.5, 0.0, 1.0);
    // What is slower than the fastest is in reach of fewer taps, which must then weigh more.
    vec2 weights = reaches * min(lengths, 1.0) * span / max(lengths, 1.0);
    float weight = mix(weights.x, weights.y, behind);
    sum += weight * texelFetch(picture, at, 0);
    total += weight;
  }
  WRITE(blurred, total > 0 ? (sum + max(taps - total, 0.0) * own) / max(taps, total) : own);
}
