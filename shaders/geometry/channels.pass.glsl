// The depth, id, label and normal channels, all from the one sample at each pixel's centre.
//! option DEPTH 1
//! option ID 1
//! option LABEL 1
//! option NORMAL 1
#include "shaders/geometry/hit.glsl"
#include "shaders/geometry/tables.glsl"
#include "shaders/gl/screen_pass.glsl"
#include "shaders/styles/table.glsl"

FLOAT_OUTPUT(0, depth);
UINT_OUTPUT(1, id);
UINT_OUTPUT(2, label);
FLOAT_OUTPUT(3, normal);

void run(ivec3 here) {
  Hit hit = hit_at(here);
  bool found = hit.instance != kNothing;
  Look look = look_at(found ? hit.instance : 0);
#if DEPTH && LENS
  WRITE(depth, vec4(found ? hit.t * lens_ray(here.xy).z : 0));
#elif DEPTH
  WRITE(depth, vec4(found ? hit.t : 0));
#endif
#if ID
  WRITE(id, uvec4(found ? look.id : 0));
#endif
#if LABEL
  WRITE(label, uvec4(found ? label_at(hit.instance) : 0));
#endif
#if NORMAL
  WRITE(normal, vec4(found ? unpack_normal(hit.normal) : vec3(0), 0));
#endif
}
