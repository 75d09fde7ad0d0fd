//! option KIND 1 2 3 4 5 6
#include "shaders/geometry/hardware/output.glsl"
#include "shaders/geometry/shapes.glsl"

layout(location = 0) flat in mat3x4 placement;
layout(location = 3) flat in uvec3 identity;

void main() {
  load_view();
  PlacedShape shape =
      PlacedShape(mat3(placement), vec3(placement[0].w, placement[1].w, placement[2].w), KIND,
                  uintBitsToFloat(identity.z), (identity.y & 1) != 0, (identity.y & 2) != 0);
  Ray ray = ray_at(gl_FragCoord.xy - 0.5);
  ShapeHit hit = hit_shape(shape, ray);
  if (!hit.found) discard;
  gl_FragDepth = clamp(buffer_depth(hit.t), 0.0, 1.0);
  emit(Hit(identity.x, 0, facing_normal(hit.normal, hit.normal, ray), hit.t));
}
