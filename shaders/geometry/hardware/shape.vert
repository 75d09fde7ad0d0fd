// A shape is drawn as square points that tile its bounds: one vertex for a small one.
#include "shaders/geometry/views.glsl"

// The square's centre, in window coordinates, and its side.
layout(location = 0) in vec3 square;
// From eye space to the shape's frame, with the eye in that frame across the last components.
layout(location = 1) in mat3x4 placement_in;
// The instance; 1 for back faces and 2 for the far side; the bits of a capsule's stretch.
layout(location = 4) in uvec3 identity_in;

layout(location = 0) flat out mat3x4 placement;
layout(location = 3) flat out uvec3 identity;

void main() {
  load_view();
  gl_Position = vec4(2 * square.xy / view.size - 1, 0.5, 1);
  gl_PointSize = square.z;
  placement = placement_in;
  identity = identity_in;
}
