// Reads a scene's records. They are buffer textures, which llvmpipe reads faster than storage
// blocks, and without the 128 MiB limit.
#include "shaders/geometry/records.glsl"
#include "shaders/gl/table.glsl"

TABLE(instance_table, uvec4, kInstanceUnit)
TABLE(look_table, uvec4, kLookUnit)
TABLE(vertex_table, uvec4, kVertexUnit)
TABLE(face_table, uint, kFaceUnit)

uvec3 face_at(uint face) {
#if STORED_TABLES
  return uvec3(ROW(face_table, 3 * face), ROW(face_table, 3 * face + 1),
               ROW(face_table, 3 * face + 2));
#else
  return ROW(face_table, face).xyz;
#endif
}

Instance instance_at(uint index) {
  int first = int(index) * 5;
  vec4 sphere = uintBitsToFloat(ROW(instance_table, first));
  uvec4 cell = ROW(instance_table, first + 1);
  vec4 x = uintBitsToFloat(ROW(instance_table, first + 2));
  vec4 y = uintBitsToFloat(ROW(instance_table, first + 3));
  vec4 z = uintBitsToFloat(ROW(instance_table, first + 4));
  return Instance(sphere.xyz, sphere.w, uintBitsToFloat(cell.xyz), cell.w, x.xyz, x.w, y.xyz, y.w,
                  z.xyz, z.w);
}

// In a world that starts again every 4,096 m, which keeps patterns sharp far from the origin.
vec3 wrapped_origin(Instance instance) {
  vec3 cell = instance.cell - 4096 * round(instance.cell / 4096);
  return cell + vec3(instance.origin_x, instance.origin_y, instance.origin_z);
}

Look look_at(uint index) {
  uvec4 a = ROW(look_table, int(index) * 2);
  uvec4 b = ROW(look_table, int(index) * 2 + 1);
  return Look(a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w);
}

Vertex vertex_at(uint index) {
  uvec4 a = ROW(vertex_table, int(index) * 2);
  uvec4 b = ROW(vertex_table, int(index) * 2 + 1);
  return Vertex(uintBitsToFloat(a.xyz), a.w, uintBitsToFloat(b.xy), b.z, b.w);
}

VertexExtras extras_after(uint vertex) {
  vec4 a = uintBitsToFloat(ROW(vertex_table, int(vertex) * 2 + 2));
  uvec4 b = ROW(vertex_table, int(vertex) * 2 + 3);
  return VertexExtras(a.xy, a.zw, uintBitsToFloat(b.xy), b.z, uintBitsToFloat(b.w));
}

vec4 unpack_color(uint red_green, uint blue_alpha) {
  return vec4(unpackUnorm2x16(red_green), unpackUnorm2x16(blue_alpha));
}
