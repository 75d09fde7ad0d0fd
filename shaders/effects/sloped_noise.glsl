// Smooth noise with a gradient.

// Turns a lattice, so that it lines up with no face.
const mat3 kOffAxis = mat3(0.36, 0.48, -0.8, -0.8, 0.6, 0, 0.48, 0.64, 0.6);

// From 0 to 1, for each of four numbers.
vec4 scrambled(uvec4 v) {
  v = (v ^ v >> 15) * 0x85ebca6bu;
  v = (v ^ v >> 13) * 0xc2b2ae35u;
  return vec4(v >> 8) / 16777216.0;
}

// The gradient, and then the value, which runs from 0 to 1 between whole coordinates.
vec4 sloped_noise(vec3 p) {
  const uvec3 kStrides = uvec3(0x9e3779b1u, 0x7feb352du, 0x846ca68bu);
  p = clamp(p, -1e9, 1e9);
  uvec3 cell = uvec3(ivec3(floor(p))) * kStrides;
  uvec4 corners = cell.x + cell.y + cell.z + uvec4(0, kStrides.xy, kStrides.x + kStrides.y);
  vec4 below = scrambled(corners);
  vec4 rise = scrambled(corners + kStrides.z) - below;
  vec3 f = fract(p);
  vec3 w = f * f * (3 - 2 * f);
  vec4 level = below + w.z * rise;
  vec2 rows = mix(level.xz, level.yw, w.x);
  vec2 rises = mix(rise.xz, rise.yw, w.x);
  vec3 change = vec3(mix(level.y - level.x, level.w - level.z, w.y), rows.y - rows.x,
                     mix(rises.x, rises.y, w.y));
  return vec4(6 * f * (1 - f) * change, mix(rows.x, rows.y, w.y));
}
