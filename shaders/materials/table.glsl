// Reads the materials table. Fields that a shader does not use are never fetched.
#include "shaders/gl/table.glsl"
#include "shaders/materials/draw_records.glsl"
#include "shaders/materials/records.glsl"

TABLE(material_table, uvec4, kMaterialUnit)

layout(std140, binding = kMaterialBlock) uniform MaterialBlock { MaterialInputs material_inputs; };

vec4 material_texel(uint index) { return uintBitsToFloat(ROW(material_table, int(index))); }

MaterialRecord material_at(uint first) {
  vec4 t[kMaterialTexels];
  for (int i = 0; i < kMaterialTexels; ++i) t[i] = material_texel(first + i);
  uvec4 counts = ROW(material_table, int(first) + 1);
  return MaterialRecord(t[0].xyz, t[0].w, counts.x, counts.y, uintBitsToFloat(counts.z), counts.w,
                        t[2].xyz, t[2].w, t[3].x, t[3].y, t[3].z, t[3].w, t[4].xyz, t[4].w,
                        t[5].xyz, t[5].w, t[6].x, t[6].y, t[6].zw, t[7].x, t[7].y, t[7].zw,
                        t[8].xyz, t[8].w, t[9].xyz, t[9].w, t[10].xyz, t[10].w, t[11].xyz, t[11].w,
                        t[12].xyz, t[12].w, t[13], vec3(0), t[14].w);
}

DrawRecord draw_at(uint material) {
  uint first = material + kMaterialTexels;
  uvec4 a = ROW(material_table, int(first));
  vec4 fades = material_texel(first + 1);
  return DrawRecord(a.x, int(a.y), int(a.z), a.w, fades.xy, fades.z, fades.w,
                    material_texel(first + 2), ROW(material_table, int(first) + 3),
                    material_texel(first + 4));
}

MapRecord map_at(uint material, uint index) {
  uint first = material + kMaterialTexels + kDrawTexels + index * kMapTexels;
  uvec4 a = ROW(material_table, int(first));
  vec4 axes = material_texel(first + 1);
  vec4 c = material_texel(first + 2);
  return MapRecord(a.x, a.y, a.z, a.w, axes.xy, axes.zw, c.xy, c.zw);
}
