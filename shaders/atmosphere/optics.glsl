// What all scattering media share.
#include "shaders/gl/dialect.glsl"

// As far as the background.
const float kEndless = 1e12;

// What a stretch of a ray does to the light from beyond it.
struct Veil {
  vec3 passed;
  vec3 added;
};

const Veil kNoVeil = Veil(vec3(1), vec3(0));

Veil in_front_of(Veil nearer, Veil farther) {
  return Veil(nearer.passed * farther.passed, nearer.added + nearer.passed * farther.added);
}

// Henyey and Greenstein's. `cosine` is between the ray and the way to the light.
float scattering_phase(float cosine, float g) {
  float d = max(1 + g * g - 2 * g * cosine, 1e-6);
  return (1 - g * g) / (4 * kPi * d * sqrt(d));
}

// The mean of exp(-s) for s from 0 to x.
float mean_decay(float x) { return x < 1e-2 ? 1 - x * (0.5 - x / 6) : (1 - exp(-x)) / x; }

vec3 mean_decay(vec3 x) { return vec3(mean_decay(x.x), mean_decay(x.y), mean_decay(x.z)); }

// Of a density that is 1 up to height 0 and then thins at a rate: its mean between two heights.
float mean_in_layer(float a, float b, float rate) {
  float low = min(a, b);
  float high = max(a, b);
  float below = high <= 0 ? 1.0 : low >= 0 ? 0.0 : low / (low - high);
  low = max(low, 0.0);
  return below + (1 - below) * exp(-rate * low) * mean_decay(rate * (max(high, 0.0) - low));
}

uvec2 pack_halves(vec4 v) {
  v = min(v, 6e4);
  return uvec2(packHalf2x16(v.xy), packHalf2x16(v.zw));
}

vec4 unpack_halves(uvec2 words) { return vec4(unpackHalf2x16(words.x), unpackHalf2x16(words.y)); }
