// From a hit to what shading and coverage need. Only patterned surfaces fetch any geometry.
//! option PATTERNED_MESHES 1
//! option PATTERNED_SHAPES 1
//! option EXTRAS 1
//! option VERTEX_SCALARS 1
#include "shaders/geometry/scalars.glsl"
#include "shaders/geometry/shape_uv.glsl"
#include "shaders/geometry/triangle.glsl"

struct Surface {
  vec3 position;  // in eye space
  vec3 normal;
  vec4 color;  // of the vertices
  // A column for each UV set, and its change from one pixel to the next.
  mat4x2 uv;
  mat4x2 uv_dx;
  mat4x2 uv_dy;
  mat2x3 position_steps;
  // The mesh's own tangent and bitangent, or zeros.
  mat2x3 tangents;
  float side;  // -1 if it is seen from behind
  vec2 pixel;
  Hit hit;
};

// How far a point on a plane moves when its ray moves to a neighbour's.
vec3 step_on_plane(Ray ray, Ray neighbour, float t, vec3 normal) {
  vec3 shift = neighbour.origin - ray.origin + t * (neighbour.direction - ray.direction);
  float facing = dot(ray.direction, normal);
  return shift - ray.direction * dot(shift, normal) / (abs(facing) < 1e-12 ? 1e-12 : facing);
}

mat2x3 steps_on_plane(vec2 pixel, float t, vec3 normal) {
  Ray ray = ray_at(pixel);
  return mat2x3(step_on_plane(ray, ray_at(pixel + vec2(1, 0)), t, normal),
                step_on_plane(ray, ray_at(pixel + vec2(0, 1)), t, normal));
}

void read_extras(inout Surface surface, Instance instance, Triangle triangle, mat3 weights,
                 vec3 normal) {
  VertexExtras e[3];
  mat3 tangents;
  for (int i = 0; i < 3; ++i) {
    e[i] = extras_after(triangle.indices[i]);
    tangents[i] = unpack_normal(e[i].tangent);
  }
  mat3x2 sets[3] = {mat3x2(e[0].uv_1, e[1].uv_1, e[2].uv_1) * weights,
                    mat3x2(e[0].uv_2, e[1].uv_2, e[2].uv_2) * weights,
                    mat3x2(e[0].uv_3, e[1].uv_3, e[2].uv_3) * weights};
  for (int i = 0; i < 3; ++i) {
    surface.uv[i + 1] = sets[i][0];
    surface.uv_dx[i + 1] = sets[i][1];
    surface.uv_dy[i + 1] = sets[i][2];
  }
  // The bitangent is made in the mesh's frame, where mirroring cannot upset it.
  vec3 tangent = tangents * weights[0];
  surface.tangents = axes_of(instance) * mat2x3(tangent * abs(e[0].handedness),
                                                cross(normal, tangent) * e[0].handedness);
}

void read_mesh(inout Surface surface, Instance instance, Triangle triangle) {
  surface.position_steps = steps_on_plane(surface.pixel, surface.hit.t, triangle.normal);
  // Of the corners: here, and their change along x and y.
  mat3 weights = mat3(weights_at(triangle, surface.position),
                      weights_along(triangle, surface.position_steps[0]),
                      weights_along(triangle, surface.position_steps[1]));
  Vertex v[3] = triangle.vertices;
  surface.color = mat3x4(unpack_color(v[0].red_green, v[0].blue_alpha),
                         unpack_color(v[1].red_green, v[1].blue_alpha),
                         unpack_color(v[2].red_green, v[2].blue_alpha)) *
                  weights[0];
#if VERTEX_SCALARS
  if ((instance.flags & kVertexScalars) != 0) surface.color = scalar_color(triangle, weights[0]);
#endif
  mat3x2 uv = mat3x2(v[0].uv, v[1].uv, v[2].uv) * weights;
  surface.uv = outerProduct(uv[0], vec4(1));
  surface.uv_dx = outerProduct(uv[1], vec4(1));
  surface.uv_dy = outerProduct(uv[2], vec4(1));
  vec3 normal =
      mat3(unpack_normal(v[0].normal), unpack_normal(v[1].normal), unpack_normal(v[2].normal)) *
      weights[0];
  surface.side = dot(axes_of(instance) * normal, surface.normal) < 0 ? -1.0 : 1.0;
#if EXTRAS
  if ((instance.flags & kExtras) != 0) read_extras(surface, instance, triangle, weights, normal);
#endif
}

void read_shape(inout Surface surface, Instance instance, float stretch) {
  surface.position_steps = steps_on_plane(surface.pixel, surface.hit.t, surface.normal);
  uint kind = instance.flags & kKindMask;
  mat3 axes = axes_of(instance);
  mat3 to_shape = inverse(axes);
  vec3 point = to_shape * (surface.position - origin_of(instance));
  vec3 normal = surface.normal * mat3(normalize(axes[0]), normalize(axes[1]), normalize(axes[2]));
  surface.side = (kind == kPlane ? normal.z : dot(surface.normal, axes * point)) < 0 ? -1.0 : 1.0;
  vec2 uv = shape_uv(kind, stretch, point, normal);
  mat2x3 steps = to_shape * surface.position_steps;
  surface.uv = outerProduct(uv, vec4(1));
  surface.uv_dx = outerProduct(shape_uv_step(kind, stretch, point, normal, uv, steps[0]), vec4(1));
  surface.uv_dy = outerProduct(shape_uv_step(kind, stretch, point, normal, uv, steps[1]), vec4(1));
}

Surface plain_surface(vec2 pixel, Hit hit) {
  Ray ray = ray_at(pixel);
  return Surface(ray.origin + hit.t * ray.direction, unpack_normal(hit.normal), vec4(1), mat4x2(0),
                 mat4x2(0), mat4x2(0), mat2x3(0), mat2x3(0), 1, pixel, hit);
}

// A UV set that the geometry lacks is the first again.
Surface surface_at(vec2 pixel, Hit hit) {
  Surface surface = plain_surface(pixel, hit);
#if PATTERNED_MESHES || PATTERNED_SHAPES
  Instance instance = instance_at(hit.instance);
  if ((instance.flags & kPatterned) == 0) return surface;
  Look look = look_at(hit.instance);
  bool mesh = (instance.flags & kKindMask) == kMesh;
#endif
#if PATTERNED_MESHES
  if (mesh) read_mesh(surface, instance, triangle_at(instance, look, hit.face));
#endif
#if PATTERNED_SHAPES
  if (!mesh) read_shape(surface, instance, uintBitsToFloat(look.piece));
#endif
  return surface;
}
