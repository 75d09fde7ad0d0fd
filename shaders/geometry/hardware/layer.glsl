// Sends a vertex to one of the layers that are drawn at once. It must be included first.
//! option LAYERED 1
#if LAYERED
#extension GL_ARB_shader_viewport_layer_array : require

layout(location = 1) uniform int attached_layer;

void choose_layer() { gl_Layer = attached_layer; }
#else
void choose_layer() {}
#endif
