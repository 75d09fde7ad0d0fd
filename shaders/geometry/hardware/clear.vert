// One triangle that covers the viewport.
#include "shaders/geometry/hardware/layer.glsl"

void main() {
  choose_layer();
  gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1);
}
