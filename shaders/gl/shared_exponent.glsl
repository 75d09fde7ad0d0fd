// Radiance in one word: three mantissas of 9 bits and one exponent, as in GL_RGB9_E5.

uint pack_radiance(vec3 c) {
  c = clamp(c, 0.0, 6e4);
  float exponent = clamp(floor(log2(max(max(c.r, c.g), max(c.b, 1e-9)))) + 16, 0.0, 31.0);
  uvec3 m = min(uvec3(c * exp2(24 - exponent) + 0.5), 511u);
  return m.r | m.g << 9 | m.b << 18 | uint(exponent) << 27;
}

vec3 unpack_radiance(uint bits) {
  return vec3(uvec3(bits, bits >> 9, bits >> 18) & 511u) * exp2(float(bits >> 27) - 24);
}
