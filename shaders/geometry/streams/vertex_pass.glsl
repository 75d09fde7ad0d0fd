// A pass with a thread for each of a range of the vertices of one deformable mesh.
#include "shaders/geometry/records.glsl"
#include "shaders/gl/bindings.glsl"

layout(local_size_x = 128) in;

layout(binding = kFaceUnit) uniform usamplerBuffer rows;
layout(binding = kTargetImage, rgba32ui) uniform uimageBuffer vertex_texels;

// The range's end, the texel of vertex 0, the texels from one to the next, and the range's start.
layout(location = 0) uniform uvec4 vertices;
// The first row of the mesh's links, and of the numbers that are new.
layout(location = 1) uniform uvec2 first_rows;

uint vertex_index() {
  return vertices.w + gl_WorkGroupID.y * gl_NumWorkGroups.x * 128u + gl_GlobalInvocationID.x;
}

int texel_of(uint vertex) { return int(vertices.y + vertex * vertices.z); }

// See Deformable::links.
uvec3 link_at(uint index) { return texelFetch(rows, int(first_rows.x + index)).xyz; }

uvec3 input_at(uint index) { return texelFetch(rows, int(first_rows.y + index)).xyz; }
