// One triangle that covers the viewport.
#include "shaders/geometry/views.glsl"
#include "shaders/lighting/shading.glsl"

void main() {
  load_view();
  load_shading();
  gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1);
}
