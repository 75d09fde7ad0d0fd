// A material's values at one point of a surface.
//! option TEXTURES 1
#include "shaders/geometry/surface.glsl"
#include "shaders/materials/texture.glsl"

layout(binding = kMaterialUnit) uniform usamplerBuffer material_table;

MaterialRecord material_at(uint index) {
  vec4 a = uintBitsToFloat(texelFetch(material_table, int(index) * 3));
  uvec4 b = texelFetch(material_table, int(index) * 3 + 1);
  uvec4 c = texelFetch(material_table, int(index) * 3 + 2);
  return MaterialRecord(a.rgb, a.a, b.x, b.y, uintBitsToFloat(b.zw), uintBitsToFloat(c.x), c.y, c.z,
                        c.w);
}

vec4 base_color_at(Look look, MaterialRecord record, Surface surface) {
  vec4 color = unpack_color(look.red_green, look.blue_alpha) * surface.color;
#if TEXTURES
  if (record.texture_size != 0) {
    color *= sample_texture(record, surface.uv * record.uv_scale, surface.uv_dx * record.uv_scale,
                            surface.uv_dy * record.uv_scale, view.anisotropy);
  }
#endif
  return color;
}
