// Smooth noise from 0 to 1, which repeats after kNoisePeriod along each axis.
#include "shaders/atmosphere/records.glsl"

vec4 lattice_values(uvec4 v) {
  v = (v ^ v >> 15) * 0x2c1b3c6du;
  v = (v ^ v >> 12) * 0x297a2d39u;
  return vec4(v >> 8) / 16777216.0;
}

float smooth_noise(vec3 p, uint seed) {
  vec3 f = fract(p);
  f *= f * (3 - 2 * f);
  uvec3 low = uvec3(ivec3(floor(p))) & 255u;
  uvec3 high = low + 1 & 255u;
  uvec4 square = uvec4(low.x, high.x, low.x, high.x) * 0x8da6b343u +
                 uvec4(low.yy, high.yy) * 0xd8163841u + seed * 0x9e3779b9u;
  vec4 v = mix(lattice_values(square + low.z * 0xcb1ab31fu),
               lattice_values(square + high.z * 0xcb1ab31fu), f.z);
  vec2 w = mix(v.xy, v.zw, f.y);
  return mix(w.x, w.y, f.x);
}
