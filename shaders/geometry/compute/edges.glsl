// Whether a pixel's ray passes through a triangle.
//
// The corners are projected along the ray, and the signs of three areas decide (Woop, Benthin and
// Wald 2013). Neighbours compute a shared edge's area with exactly opposite signs, so no ray slips
// between them, and nothing needs clipping.
#include "shaders/geometry/views.glsl"

// `corners` holds homogeneous pixel coordinates; with a lens, points in eye space.
mat3x2 seen_along_ray(mat3 corners, ivec2 pixel, Ray ray) {
  precise mat3x2 seen;
#if LENS
  vec3 d = ray.direction;
  vec3 u = abs(d.x) > abs(d.z) ? vec3(-d.y, d.x, 0) : vec3(0, -d.z, d.y);
  mat3x2 across = transpose(mat2x3(u, cross(d, u)));
  for (int i = 0; i < 3; ++i) {
    vec3 p = corners[i];
    seen[i] = fma(across[0], p.xx, fma(across[1], p.yy, across[2] * p.z));
  }
#else
  for (int i = 0; i < 3; ++i) seen[i] = fma(-vec2(pixel), corners[i].zz, corners[i].xy);
#endif
  return seen;
}

float edge_area(vec2 a, vec2 b) {
  precise float area = a.x * b.y - a.y * b.x;
  return area;
}

// A ray exactly on an edge belongs to one of the two triangles.
bool inside_edge(float area, vec2 edge) {
  return area > 0 || (area == 0 && (edge.y < 0 || (edge.y == 0 && edge.x > 0)));
}

// True with the corners' weights if the ray's line passes through the triangle.
bool passes_through(mat3x2 seen, out vec3 weights) {
  vec3 areas =
      vec3(edge_area(seen[1], seen[2]), edge_area(seen[2], seen[0]), edge_area(seen[0], seen[1]));
  precise float total = areas.x + areas.y + areas.z;
  float least = min(min(areas.x, areas.y), areas.z);
  float greatest = max(max(areas.x, areas.y), areas.z);
  bool inside = least > 0 || greatest < 0;
  if (least == 0 || greatest == 0) {
    float side = sign(total);
    inside = inside_edge(side * areas.x, side * (seen[2] - seen[1])) &&
             inside_edge(side * areas.y, side * (seen[0] - seen[2])) &&
             inside_edge(side * areas.z, side * (seen[1] - seen[0]));
  }
  weights = areas / total;
  return inside;
}

// Without a lens. Columns: the weights of the second and third corner, and their change from pixel
// to pixel along x and y.
mat3x2 weights_and_steps(mat3 corners, ivec2 pixel) {
  mat3 rows = transpose(corners);
  vec3 x = fma(vec3(-pixel.x), rows[2], rows[0]);
  vec3 y = fma(vec3(-pixel.y), rows[2], rows[1]);
  mat3 areas = mat3(cross(x, y), cross(y, rows[2]), cross(rows[2], x));
  vec3 totals = vec3(1) * areas;
  vec2 weights = areas[0].yz / totals.x;
  return mat3x2(weights, (areas[1].yz - weights * totals.y) / totals.x,
                (areas[2].yz - weights * totals.z) / totals.x);
}
