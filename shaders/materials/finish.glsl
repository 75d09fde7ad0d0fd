// A grain that runs through a body, and so needs no UVs or images. Also compiled as C++.
#pragma once
#include "shaders/materials/point.glsl"

// From -1 to 1.
SHARED float lattice_value(IN(ivec3) corner) {
  uint bits = uint(corner.x) * 0x9e3779b1u + uint(corner.y) * 0x85ebca77u;
  bits += uint(corner.z) * 0xc2b2ae3du;
  bits = (bits ^ (bits >> 15u)) * 0x2c1b3c6du;
  bits = (bits ^ (bits >> 12u)) * 0x297a2d39u;
  return float(bits >> 8u) / 8388608.0f - 1.0f;
}

// Its gradient, and its value.
SHARED vec4 value_noise(IN(vec3) position) {
  vec3 cell = floor(position);
  vec3 f = position - cell;
  vec3 eased = f * f * (3.0f - 2.0f * f);
  vec3 rate = 6.0f * f * (1.0f - f);
  vec4 sum = vec4(0.0f);
  for (int i = 0; i < 8; ++i) {
    ivec3 corner = ivec3(i & 1, (i >> 1) & 1, i >> 2);
    vec3 w = mix(1.0f - eased, eased, vec3(corner));
    vec3 d = rate * (2.0f * vec3(corner) - 1.0f);
    sum += lattice_value(ivec3(cell) + corner) *
           vec4(d.x * w.y * w.z, w.x * d.y * w.z, w.x * w.y * d.z, w.x * w.y * w.z);
  }
  return sum;
}

// `position` is in the frame of `axes`. Grain finer than `footprint`, a pixel's width, fades out.
SHARED void apply_finish(INOUT(MaterialPoint) p, IN(vec3) position, IN(mat3) axes,
                         float footprint) {
  vec4 finish = p.values.finish;
  if (finish.x == 0.0f) return;
  // Each octave is askew, so that no flat face shows the lattice.
  const mat3 askew = mat3(0.36f, 0.48f, -0.8f, -0.8f, 0.6f, 0.0f, 0.48f, 0.64f, 0.6f);
  mat3 turn = askew;
  float size = finish.x;
  vec4 noise = vec4(0.0f);
  for (int octave = 0; octave < 2; ++octave) {
    vec4 n = value_noise(turn * position / size);
    float weight =
        (octave == 0 ? 0.65f : 0.35f) * (1.0f - smoothstep(0.3f, 1.0f, footprint / size));
    noise += weight * vec4(vec3(n) * turn, n.w);
    turn = askew * turn;
    size *= 0.43f;
  }
  p.roughness = clamp(p.roughness + finish.y * noise.w, 0.0f, 1.0f);
  p.base_color = vec4(min(vec3(p.base_color) * (1.0f + finish.z * noise.w), 1.0f), p.base_color.w);
  vec3 slope = axes * vec3(noise) * (0.5f * finish.w);
  p.normal = normalize(p.normal - slope + p.normal * dot(slope, p.normal));
}
