// The pixels of a distorted picture that a cone of directions may cover.
//
// Directions are laid on a plane by stereographic projection, which turns a cone into a circle. A
// pyramid of square grids over that plane holds the bounds of the pixels in each cell. See
// renderer/geometry/lens_map.hpp.
#include "shaders/geometry/views.glsl"

layout(std430, binding = kLensStorage) readonly buffer LensPyramid {
  vec2 plane_corner;
  float plane_side;
  int finest_level;
  // Level n has 2^n cells a side and follows level n - 1. The first pixel, then the last.
  uvec2 cells[];
};

ivec4 lens_pixels(vec3 axis, float half_angle) {
  if (half_angle > 3) return ivec4(0, 0, view.size - 1);
  vec3 local = normalize(project(axis, 0));
  float off_axis = length(local.xy);
  float angle = atan(off_axis, local.z);
  // The margin covers the error of the device's trigonometry.
  half_angle += 1e-4;
  if (angle + half_angle > 3.1) return ivec4(0, 0, view.size - 1);
  float inner = tan((angle - half_angle) / 2);
  float outer = tan((angle + half_angle) / 2);
  vec2 center = local.xy / max(off_axis, 1e-20) * (inner + outer) / 2;
  float radius = (outer - inner) / 2;

  vec2 low = (center - radius - plane_corner) / plane_side;
  vec2 high = (center + radius - plane_corner) / plane_side;
  int level = clamp(int(log2(1.5 * plane_side / radius)), 0, finest_level);
  int side = 1 << level;
  ivec2 first = ivec2(clamp(low * side, 0.0, float(side)));
  ivec2 last = ivec2(floor(clamp(high * side, -1.0, side - 1.0)));
  ivec4 pixels = ivec4(0xffff, 0xffff, -1, -1);
  for (int y = first.y; y <= last.y; ++y) {
    for (int x = first.x; x <= last.x; ++x) {
      uvec2 cell = cells[(side * side - 1) / 3 + y * side + x];
      pixels.xy = min(pixels.xy, ivec2(cell.x & 0xffffu, cell.x >> 16));
      pixels.zw = max(pixels.zw, ivec2(cell.y & 0xffffu, cell.y >> 16));
    }
  }
  return pixels;
}

ivec4 lens_pixels_of_sphere(vec3 center, float radius) {
  float sine = radius / length(center);
  return lens_pixels(center, sine < 0.99 ? atan(sine, sqrt(1 - sine * sine)) : kPi);
}

ivec4 lens_pixels_of_triangle(mat3 corners) {
  mat3 unit = mat3(normalize(corners[0]), normalize(corners[1]), normalize(corners[2]));
  vec3 axis = normalize(unit[0] + unit[1] + unit[2]);
  float sine = max(distance(axis, unit[0]), max(distance(axis, unit[1]), distance(axis, unit[2])));
  sine /= 2;
  // A cone holds the triangle between its corners only while it is convex.
  return lens_pixels(axis, sine < 0.7 ? 2 * atan(sine, sqrt(1 - sine * sine)) : kPi);
}
