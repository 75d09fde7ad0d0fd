// What most effects need: the settings, luminance and noise.
#include "schemas/settings.glsl"
#include "shaders/effects/bindings.glsl"
#include "shaders/gl/dialect.glsl"

layout(std140, binding = kSettingsBlock) uniform SettingsBlock { Settings settings; };

// Within a half float's range.
const float kMostRadiance = 6e4;

float luminance(vec3 c) { return dot(c, vec3(0.2126, 0.7152, 0.0722)); }

float brightest(vec3 c) { return max(c.r, max(c.g, c.b)); }

// Three numbers from 0 to 1: pcg3d (Jarzynski and Olano 2020).
vec3 random3(uvec3 v) {
  v = v * 1664525u + 1013904223u;
  for (int turn = 0; turn < 2; ++turn) {
    v.x += v.y * v.z;
    v.y += v.z * v.x;
    v.z += v.x * v.y;
    v ^= v >> 16;
  }
  return vec3(v >> 8) / 16777216.0;
}

// From 0 to 1, and far apart in neighbouring pixels (Jimenez 2014).
float gradient_noise(vec2 pixel) {
  return fract(52.9829189 * fract(dot(pixel, vec2(0.06711056, 0.00583715))));
}
