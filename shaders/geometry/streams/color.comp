// Puts a scalar in the place of each vertex's colour, as geometry/scalars.glsl reads it.
#include "shaders/geometry/streams/vertex_pass.glsl"

layout(location = 2) uniform uint first_map_texel;

void main() {
  uint vertex = vertex_index();
  if (vertex >= vertices.x) return;
  uint source = link_at(vertex).x;
  uint fraction = input_at(source / 3u)[source % 3u];
  bool missing = (fraction & 0x7fffffffu) > 0x7f800000u;
  int texel = texel_of(vertex) + 1;
  imageStore(vertex_texels, texel,
             uvec4(imageLoad(vertex_texels, texel).xy, missing ? 0u : fraction,
                   first_map_texel | (missing ? 1u : 0u)));
}
