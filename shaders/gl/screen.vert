// One triangle that covers the viewport, in a camera's layer.
#extension GL_ARB_shader_viewport_layer_array : require
#include "shaders/geometry/views.glsl"
#include "shaders/lighting/shading.glsl"

layout(location = 0) uniform int first_camera;

void main() {
  gl_Layer = first_camera;
  load_view();
  load_shading();
  gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1);
}
