// From a hit to what shading and coverage need. Only patterned surfaces fetch any geometry.
//! option PATTERNED_MESHES 1
//! option PATTERNED_SHAPES 1
#include "shaders/geometry/shape_uv.glsl"
#include "shaders/geometry/triangle.glsl"

struct Surface {
  vec3 position;  // in eye space
  vec3 normal;
  vec4 color;  // of the vertices
  vec2 uv;
  vec2 uv_dx;  // the change from one pixel to the next
  vec2 uv_dy;
};

// How far a point on a plane moves when its ray moves to a neighbour's.
vec3 step_on_plane(Ray ray, Ray neighbour, float t, vec3 normal) {
  vec3 shift = neighbour.origin - ray.origin + t * (neighbour.direction - ray.direction);
  float facing = dot(ray.direction, normal);
  return shift - ray.direction * dot(shift, normal) / (abs(facing) < 1e-12 ? 1e-12 : facing);
}

Surface surface_at(vec2 pixel, Hit hit) {
  Ray ray = ray_at(pixel);
  Surface surface = Surface(ray.origin + hit.t * ray.direction, unpack_normal(hit.normal), vec4(1),
                            vec2(0), vec2(0), vec2(0));
#if PATTERNED_MESHES || PATTERNED_SHAPES
  Instance instance = instance_at(hit.instance);
  if ((instance.flags & kPatterned) == 0) return surface;
  Look look = look_at(hit.instance);
  uint kind = instance.flags & kKindMask;
  Ray right = ray_at(pixel + vec2(1, 0));
  Ray below = ray_at(pixel + vec2(0, 1));
#endif
#if PATTERNED_MESHES
  if (kind == kMesh) {
    Triangle triangle = triangle_at(instance, look, hit.face);
    Vertex v[3] = triangle.vertices;
    vec3 weights = weights_at(triangle, surface.position);
    surface.color = mat3x4(unpack_color(v[0].red_green, v[0].blue_alpha),
                           unpack_color(v[1].red_green, v[1].blue_alpha),
                           unpack_color(v[2].red_green, v[2].blue_alpha)) *
                    weights;
    mat3x2 uvs = mat3x2(v[0].uv, v[1].uv, v[2].uv);
    surface.uv = uvs * weights;
    surface.uv_dx = uvs * weights_along(triangle, step_on_plane(ray, right, hit.t, triangle.normal));
    surface.uv_dy = uvs * weights_along(triangle, step_on_plane(ray, below, hit.t, triangle.normal));
  }
#endif
#if PATTERNED_SHAPES
  if (kind != kMesh) {
    mat3 axes = axes_of(instance);
    mat3 to_shape = inverse(axes);
    vec3 point = to_shape * (surface.position - origin_of(instance));
    vec3 normal = surface.normal * mat3(normalize(axes[0]), normalize(axes[1]), normalize(axes[2]));
    float stretch = uintBitsToFloat(look.piece);
    surface.uv = shape_uv(kind, stretch, point, normal);
    surface.uv_dx = shape_uv_step(kind, stretch, point, normal, surface.uv,
                                  to_shape * step_on_plane(ray, right, hit.t, surface.normal));
    surface.uv_dy = shape_uv_step(kind, stretch, point, normal, surface.uv,
                                  to_shape * step_on_plane(ray, below, hit.t, surface.normal));
  }
#endif
  return surface;
}
