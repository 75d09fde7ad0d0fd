//! option KIND 1 2 3 4 5 6
//! option ORTHOGRAPHIC 1
#include "shaders/geometry/hardware/output.glsl"

flat in mat3 from_eye_space;
flat in mat3 moving;
flat in vec3 still;
flat in uvec3 identity;
flat in uint plane_normal;

void main() {
  load_view();
  view.orthographic = ORTHOGRAPHIC;
  PlacedShape shape = PlacedShape(from_eye_space, vec3(0), KIND, uintBitsToFloat(identity.z),
                                  (identity.y & 1) != 0, (identity.y & 2) != 0);
  vec3 moved = moving * vec3(gl_FragCoord.xy - 0.5, 1);
  vec3 direction = ORTHOGRAPHIC != 0 ? still : moved;
  ShapeHit hit = hit_in_frame(shape, ORTHOGRAPHIC != 0 ? moved : still, direction);
  gl_FragDepth = clamp(buffer_depth(hit.t), 0.0, 1.0);
  vec3 normal = turned_to_ray(hit.normal, hit.normal, direction) * from_eye_space;
  emit(Hit(identity.x, 0, KIND == kPlane ? plane_normal : pack_normal(normal), hit.t), hit.found);
}
