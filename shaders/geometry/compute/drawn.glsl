// The primitive that a thread is drawing: a shape or a triangle, behind the same functions.
//! option SHAPES 1
#include "shaders/geometry/compute/edges.glsl"
#include "shaders/geometry/compute/primitive.glsl"
#include "shaders/geometry/lens_bounds.glsl"
#include "shaders/geometry/surface.glsl"

Primitive primitive;

#if SHAPES

PlacedShape geometry;

// What all samples share. False if it faces away.
bool set_up() {
  geometry = placed_shape(primitive);
  return true;
}

// Into the current view. Returns the pixels that it may cover.
ivec4 project_primitive() {
#if LENS
  return lens_pixels_of_sphere(origin_of(primitive.instance), primitive.instance.radius);
#else
  return pixels_in(shape_bounds(primitive.instance, geometry.stretch));
#endif
}

bool intersect(ivec2 pixel, out float t) {
  ShapeHit hit = hit_shape(geometry, ray_at(pixel));
  t = hit.t;
  return hit.found;
}

void read_pattern(inout Surface surface) {
#if PATTERNED_SHAPES
  read_shape(surface, primitive.instance, geometry.stretch);
#endif
}

#else

Triangle geometry;
// As seen_along_ray takes them.
mat3 corners;
vec3 corner_depths;

bool set_up() {
  geometry = triangle_at(primitive.instance, primitive.look, primitive.face);
  corner_depths = view.forward * geometry.corners;
  if (primitive.back_faces) return true;
  vec3 toward = view.orthographic != 0 ? view.forward : geometry.corners[0];
  return (dot(geometry.normal, toward) > 0) == ((primitive.instance.flags & kMirrored) != 0);
}

ivec4 project_primitive() {
  corners = geometry.corners;
#if LENS
  return lens_pixels_of_triangle(corners);
#else
  // Projection too must round the same for every triangle that has the corner.
  mat4x3 columns = transpose(mat3x4(view.row_x, view.row_y, view.row_w));
  for (int i = 0; i < 3; ++i) corners[i] = place_vertex(mat3(columns), columns[3], corners[i]);
  return pixels_in(triangle_bounds(corners[0], corners[1], corners[2], near_w()));
#endif
}

bool intersect(ivec2 pixel, out float t) {
  Ray ray = ray_at(pixel);
  vec3 weights;
  t = 0;
  if (!passes_through(seen_along_ray(corners, pixel, ray), weights)) return false;
#if LENS
  vec3 depths = ray.direction * corners / dot(ray.direction, ray.direction);
#else
  vec3 depths = corner_depths;
#endif
  t = depths.x + weights.y * (depths.y - depths.x) + weights.z * (depths.z - depths.x);
  return t >= view.near && t < view.far;
}

void read_pattern(inout Surface surface) {
#if PATTERNED_MESHES
  read_mesh(surface, primitive.instance, geometry);
#endif
}

#endif
