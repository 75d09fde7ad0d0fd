// A material's values at one point of a surface.
#include "shaders/geometry/surface.glsl"
#include "shaders/materials/features.glsl"
#include "shaders/materials/texture.glsl"

layout(binding = kMaterialUnit) uniform usamplerBuffer material_table;

vec4 material_texel(uint index) { return uintBitsToFloat(texelFetch(material_table, int(index))); }

// Fields that a shader does not use are never fetched.
MaterialRecord material_at(uint first) {
  vec4 t[kMaterialTexels];
  for (int i = 0; i < kMaterialTexels; ++i) t[i] = material_texel(first + i);
  uvec4 counts = texelFetch(material_table, int(first) + 1);
  return MaterialRecord(t[0].xyz, t[0].w, counts.x, counts.y, uintBitsToFloat(counts.z), counts.w,
                        t[2].xyz, t[2].w, t[3].xy, t[3].z, t[3].w, t[4].x, t[4].y, t[4].zw,
                        t[5].xyz, t[5].w, t[6].xyz, t[6].w, t[7].x, t[7].y, t[7].zw, t[8].x, t[8].y,
                        t[8].zw);
}

MapRecord map_at(uint material, uint index) {
  int first = int(material + kMaterialTexels + index * kMapTexels);
  uvec4 a = texelFetch(material_table, first);
  vec4 axes = material_texel(first + 1);
  uvec4 c = texelFetch(material_table, first + 2);
  return MapRecord(a.x, a.y, a.z, a.w, axes.xy, axes.zw, uintBitsToFloat(c.xy), c.z, c.w);
}

// The record's values, times their textures.
struct MaterialPoint {
  MaterialRecord values;
  vec4 base_color;
  float metallic;
  float roughness;
  float occlusion;
  float film_share;  // between the two iridescence thicknesses
  // In tangent space.
  vec3 normal;
  vec3 clearcoat_normal;
  // How the UVs that define that space change from pixel to pixel.
  mat2 tangent_uv_steps;
};

vec3 decode_normal(vec4 texel, vec2 scale) {
  // Byte 128 stands for 0, so that a flat map leaves the surface as it is.
  return vec3((texel.xy * 255 - 128) / 127 * scale, max(texel.z * 2 - 1, 1e-3));
}

void apply_map(inout MaterialPoint p, uint slot, vec4 texel, float one) {
  if (slot == kBaseColorSlot) p.base_color *= texel;
  if (slot == kOpacitySlot) p.base_color.a *= one;
  if (slot == kOcclusionSlot) p.occlusion = mix(1.0, one, p.values.occlusion_strength);
  if (slot == kRoughnessSlot) p.roughness *= one;
  if (slot == kMetallicSlot) p.metallic *= one;
  if (slot == kNormalSlot) p.normal = decode_normal(texel, p.values.normal_scale);
  if (slot == kEmissiveSlot) p.values.emissive *= texel.rgb;
  if (slot == kSpecularSlot) p.values.specular *= one;
  if (slot == kSpecularColorSlot) p.values.specular_color *= texel.rgb;
  if (slot == kClearcoatSlot) p.values.clearcoat *= one;
  if (slot == kClearcoatRoughnessSlot) p.values.clearcoat_roughness *= one;
  if (slot == kClearcoatNormalSlot) {
    p.clearcoat_normal = decode_normal(texel, p.values.clearcoat_normal_scale);
  }
  if (slot == kSheenColorSlot) p.values.sheen_color *= texel.rgb;
  if (slot == kSheenRoughnessSlot) p.values.sheen_roughness *= one;
  if (slot == kTransmissionSlot) p.values.transmission *= one;
  if (slot == kThicknessSlot) p.values.thickness *= one;
  if (slot == kAnisotropySlot) {
    vec2 turn = p.values.anisotropy_direction;
    p.values.anisotropy_direction = mat2(turn.x, turn.y, -turn.y, turn.x) * (texel.xy * 2 - 1);
    p.values.anisotropy *= texel.b;
  }
  if (slot == kIridescenceSlot) p.values.iridescence *= one;
  if (slot == kIridescenceThicknessSlot) p.film_share = one;
}

// With `only_alpha`, other values may lack their textures.
MaterialPoint material_point(Look look, Surface surface, bool only_alpha) {
  vec2 metallic_roughness = unpackUnorm2x16(look.metallic_roughness);
  MaterialPoint p = MaterialPoint(material_at(look.material),
                                  unpack_color(look.red_green, look.blue_alpha) * surface.color,
                                  metallic_roughness.x, metallic_roughness.y, 1, 1, vec3(0, 0, 1),
                                  vec3(0, 0, 1), mat2(surface.uv_dx[0], surface.uv_dy[0]));
#if TEXTURES
  // One loop serves every slot, so the filter is compiled once however many there are.
  vec4 texel = vec4(0);
  for (uint i = 0; i < (only_alpha ? p.values.alpha_map_count : p.values.map_count); ++i) {
    MapRecord map = map_at(look.material, i);
    vec4 set = EXTRAS != 0 ? vec4(equal(uvec4(map.uv_set), uvec4(0, 1, 2, 3))) : vec4(1, 0, 0, 0);
    mat2 transform = mat2(map.u_axis, map.v_axis);
    mat2 steps = transform * mat2(surface.uv_dx * set, surface.uv_dy * set);
    if ((map.flags & kSameAsLast) == 0) {
      texel =
          sample_texture(map, transform * (surface.uv * set) + map.offset, steps, view.anisotropy);
    }
    apply_map(p, map.slot, texel, dot(texel, vec4(equal(uvec4(map.channel), uvec4(0, 1, 2, 3)))));
    if (map.slot == kNormalSlot) p.tangent_uv_steps = steps;
  }
#endif
  return p;
}
