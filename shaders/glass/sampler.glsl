// The numbers that decide a path: each pair is its own shuffled and scrambled Sobol sequence
// (Burley 2020), or else independent.
#include "shaders/effects/common.glsl"
#include "shaders/glass/inputs.glsl"

// The pixel, and which of its paths is being followed.
uint sampled_pixel;
uint sample_index;

// Each bit is flipped by a hash of those below it (Laine and Karras 2011).
uint permuted(uint bits, uint key) {
  bits += key;
  bits ^= bits * 0x6c50b47cu;
  bits ^= bits * 0xb82f1e52u;
  bits ^= bits * 0xc7afe638u;
  return bits ^ bits * 0x8d22f6e6u;
}

// From 0 to 1.
vec2 sample_pair(uint dimension) {
  bool sobol = glass_inputs.low_discrepancy != 0u;
  vec3 random = random3(uvec3(sampled_pixel, dimension,
                              glass_inputs.seed * 0x9e3779b1u + (sobol ? 0u : sample_index)));
  if (!sobol) return random.xy;
  uvec3 keys = uvec3(random * 16777216.0) * 0x2c1b3c6du;
  uint index = bitfieldReverse(permuted(bitfieldReverse(sample_index), keys.z));
  // The second dimension's matrix is Pascal's triangle, modulo 2.
  uint second = index ^ index >> 16;
  second ^= second >> 8 & 0x00ff00ffu;
  second ^= second >> 4 & 0x0f0f0f0fu;
  second ^= second >> 2 & 0x33333333u;
  second ^= second >> 1 & 0x55555555u;
  uvec2 bits = bitfieldReverse(uvec2(permuted(index, keys.x), permuted(second, keys.y)));
  return vec2(bits >> 8) / 16777216.0;
}
