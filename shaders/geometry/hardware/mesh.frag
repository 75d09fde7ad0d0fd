//! option DEPTH_ONLY 1
//! option FACES 1
//! option CORNERS 1
#include "shaders/geometry/hardware/output.glsl"

#if DEPTH_ONLY

void main() {}

#else

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) flat in uvec2 identity;

void main() {
  load_view();
  Ray ray = ray_at(gl_FragCoord.xy - 0.5);
  // Vertices snap to a grid, so `position` is on the triangle but a little off the ray.
  vec3 geometric = cross(dFdx(position), dFdy(position));
  float t = refined_depth(ray, position, geometric, dot(position, view.forward));
#if FACES && !CORNERS
  uint face = identity.y + gl_PrimitiveID;
#else
  uint face = CORNERS != 0 ? identity.y : 0;
#endif
  emit(Hit(identity.x, face, facing_normal(normal, geometric, ray), t), true);
}

#endif
