//! option DEPTH_ONLY 1
//! option CORNERS 1
#include "shaders/geometry/hardware/layer.glsl"
#include "shaders/geometry/vertex.glsl"
#include "shaders/geometry/views.glsl"
#include "shaders/materials/wind.glsl"

#if CORNERS
// The face table is the vertex array, so a vertex's number tells its face.
layout(location = 0) in uint corner;
#else
layout(location = 0) in vec3 mesh_position;
layout(location = 1) in uint mesh_normal;
#endif
// For each instance: its axes, with its origin in eye space across their last components.
layout(location = 2) in mat3x4 placement;
// The instance, its first face and its first vertex.
layout(location = 5) in uvec3 numbers;

#if !DEPTH_ONLY
layout(location = 0) out vec3 position;
layout(location = 1) out vec3 normal;
layout(location = 2) flat out uvec2 identity;
#endif

void main() {
  load_view();
  choose_layer();
#if CORNERS
  Vertex vertex = vertex_at(numbers.z + corner);
  vec3 mesh_position = vertex.position;
  uint mesh_normal = vertex.normal;
#endif
  mat3 axes = mat3(placement);
  vec3 placed =
      place_vertex(axes, vec3(placement[0].w, placement[1].w, placement[2].w), mesh_position);
#if WIND
  Instance instance = instance_at(numbers.x);
  if ((instance.flags & kSways) != 0) {
    placed += sway(plant_of(instance, look_at(numbers.x)), axes, mesh_position);
  }
#endif
  vec3 p = project(placed, 1);
  float depth = view.depth_scale * dot(view.forward, placed) + view.depth_bias;
  gl_Position = vec4((2 * p.xy + p.z) / view.size - p.z, depth, p.z);
#if !DEPTH_ONLY
  position = placed;
  normal = place_normal(axes, unpack_normal(mesh_normal));
  identity = uvec2(numbers.x, CORNERS != 0 ? gl_VertexID / 3 : numbers.y);
#endif
}
