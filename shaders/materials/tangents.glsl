// The frames in which maps lie on a surface.
#include "shaders/geometry/surface.glsl"
#include "shaders/materials/point.glsl"

// Toward the image's right, toward its top, and the normal. They are the mesh's, if it has any and
// `own` allows; or else follow from how position and UV change together.
mat3 tangent_frame(Surface surface, mat2 uv_steps, bool own) {
  vec3 n = surface.normal;
  mat2 adjugate = mat2(uv_steps[1].y, -uv_steps[0].y, -uv_steps[1].x, uv_steps[0].x);
  mat2x3 along_uv = surface.position_steps * adjugate * sign(determinant(uv_steps));
  mat2x3 given =
      own && surface.tangents[0] != vec3(0) ? surface.tangents : mat2x3(along_uv[0], -along_uv[1]);
  // Seen from behind, the whole frame is reversed.
  given *= surface.side;
  vec3 tangent = tangent_near(given[0], n);
  vec3 bitangent = cross(n, tangent);
  return mat3(tangent, dot(bitangent, given[1]) < 0 ? -bitangent : bitangent, n);
}

// A point in a frame that turns and moves with its instance, or in the world's; in metres.
struct SolidPlace {
  mat3 axes;
  vec3 position;
};

SolidPlace solid_place(Surface surface, bool in_world) {
  Instance instance = instance_at(surface.hit.instance);
  vec3 from_origin = surface.position - origin_of(instance);
  if (in_world) return SolidPlace(mat3(1), wrapped_origin(instance) + from_origin);
  mat3 axes = axes_of(instance);
  axes = mat3(normalize(axes[0]), normalize(axes[1]), normalize(axes[2]));
  return SolidPlace(axes, from_origin * axes);
}
