// New positions, and normals weighted by area. Each vertex sums its own faces in a fixed order, so
// the result repeats.
#include "shaders/geometry/streams/vertex_pass.glsl"

layout(location = 2) uniform vec3 origin;

vec3 position_of(uint source) { return uintBitsToFloat(input_at(source)); }

void main() {
  uint vertex = vertex_index();
  if (vertex >= vertices.x) return;
  uvec3 link = link_at(vertex);
  vec3 normal = vec3(0);
  for (uint i = 0u; i < link.z; ++i) {
    uvec3 face = link_at(link.y + i);
    vec3 first = position_of(face.x);
    normal += cross(position_of(face.y) - first, position_of(face.z) - first);
  }
  if (normal == vec3(0)) normal = vec3(0, 0, 1);
  imageStore(vertex_texels, texel_of(vertex),
             uvec4(floatBitsToUint(position_of(link.x) - origin), pack_normal(normal)));
}
