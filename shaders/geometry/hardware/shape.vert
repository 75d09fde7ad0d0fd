// A shape is drawn as square points that tile its bounds: one vertex for a small one.
//! option ORTHOGRAPHIC 1
#include "shaders/geometry/hardware/layer.glsl"
#include "shaders/geometry/views.glsl"

// The square's centre, in window coordinates, and its side.
layout(location = 0) in vec3 square;
// From eye space to the shape's frame, with the eye in that frame across the last components.
layout(location = 1) in mat3x4 placement;
// The instance; 1 for back faces and 2 for the far side; the bits of a capsule's stretch.
layout(location = 4) in uvec3 identity_in;

flat out mat3 from_eye_space;
// In the shape's frame. Times (x, y, 1) of a pixel, `moving` is its ray's direction and `still`
// the origin; in an orthographic view they are the other way round.
flat out mat3 moving;
flat out vec3 still;
flat out uvec3 identity;
// Packed, if the shape is a plane.
flat out uint plane_normal;

void main() {
  load_view();
  choose_layer();
  gl_Position = vec4(2 * square.xy / view.size - 1, 0.5, 1);
  gl_PointSize = square.z;
  from_eye_space = mat3(placement);
  moving = from_eye_space * mat3(view.ray_x, view.ray_y, view.ray_0);
  still = vec3(placement[0].w, placement[1].w, placement[2].w);
  if (ORTHOGRAPHIC != 0) {
    moving[2] += still;
    still = from_eye_space * view.forward;
  }
  identity = identity_in;
  bool from_below = ORTHOGRAPHIC != 0 ? still.z > 0 : still.z < 0;
  plane_normal = pack_normal(vec3(0, 0, from_below ? -1 : 1) * from_eye_space);
}
