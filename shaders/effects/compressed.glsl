// Radiance held below 1, reversibly, so that one bright sample cannot outweigh all others.
#include "shaders/effects/common.glsl"

vec4 compress(vec4 c) { return vec4(c.rgb / (1 + brightest(c.rgb)), c.a); }

vec4 expand(vec4 c) {
  c = clamp(c, 0.0, 1.0);
  return vec4(c.rgb / max(1 - brightest(c.rgb), 1 / kMostRadiance), c.a);
}
