// What each map does to a material's values.
#include "shaders/materials/point.glsl"

// What earlier maps leave for later ones.
struct Layers {
  vec3 tint;  // the base colour without any map
  vec3 surface_normal;
  // What lies under the splat layers.
  vec3 under_color;
  vec2 under_metallic_roughness;
  vec3 under_normal;
};

// The byte 128 of an sRGB image.
const float kMidGrey = 0.2158605;

// In the order of DetailBlendMode.
vec3 detailed(vec3 base, vec3 detail, float mode) {
  vec3 color = base * detail / kMidGrey;
  if (mode == 1) color = detail;
  if (mode == 2) color = base + detail;
  if (mode == 3) color = base - detail;
  if (mode == 4) color = base * detail;
  return clamp(color, 0.0, 1.0);
}

// How much of a splat layer's map shows; 1 for any other map.
float splat_weight(vec3 w, uint slot) {
  uint layer = slot - (slot >= kSplatNormalSlot ? kSplatNormalSlot : kSplatColorSlot);
  return layer > 2 ? 1.0 : (layer == 0 ? w.r : (layer == 1 ? w.g : w.b));
}

// `one` is the channel that the slot reads, if it is for one number.
void apply_map(inout MaterialPoint p, inout Layers layers, uint slot, vec4 texel, float one,
               vec2 amounts) {
  bool is_packed = slot == kOrmSlot || slot == kMetallicRoughnessSlot;
  if (slot == kHeightSlot) p.height = one;
  if (slot == kBaseColorSlot) p.base_color *= texel;
  if (slot == kOpacitySlot) p.base_color.a *= one;
  if (slot == kOcclusionSlot || slot == kOrmSlot) {
    p.occlusion *= mix(1.0, is_packed ? texel.r : one, amounts.x);
  }
  if (slot == kRoughnessSlot || is_packed) p.roughness *= is_packed ? texel.g : one;
  if (slot == kMetallicSlot || is_packed) p.metallic *= is_packed ? texel.b : one;
  if (slot == kEmissiveSlot) {
    vec3 emissive = p.values.emissive;
    p.values.emissive = amounts.x != 0 ? emissive + texel.rgb : emissive * texel.rgb;
  }
  if (slot == kSpecularSlot) p.values.specular *= one;
  if (slot == kSpecularColorSlot) p.values.specular_color *= texel.rgb;
  if (slot == kClearcoatSlot) p.values.clearcoat *= one;
  if (slot == kClearcoatRoughnessSlot) p.values.clearcoat_roughness *= one;
  if (slot == kSheenColorSlot) p.values.sheen_color *= texel.rgb;
  if (slot == kSheenRoughnessSlot) p.values.sheen_roughness *= one;
  if (slot == kTransmissionSlot) p.values.transmission *= one;
  if (slot == kThicknessSlot) p.values.thickness *= one;
  if (slot == kRefractionSlot) p.values.refraction *= one;
  if (slot == kAnisotropySlot) {
    vec2 turn = p.values.anisotropy_direction;
    p.values.anisotropy_direction = mat2(turn.x, turn.y, -turn.y, turn.x) * (texel.xy * 2 - 1);
    p.values.anisotropy *= texel.b;
  }
  if (slot == kIridescenceSlot) p.values.iridescence *= one;
  if (slot == kIridescenceThicknessSlot) p.film_share = one;
  if (slot == kSubsurfaceSlot) p.values.wrap *= one;
  if (slot == kTransmittanceSlot) p.values.transmittance *= texel.rgb;
  if (slot == kBacklightSlot) p.values.backlight *= texel.rgb;
  if (slot == kRimSlot) p.values.rim.x *= one;
  if (slot == kWeatherMaskSlot) p.weather_mask = one;
  if (slot == kLightmapSlot) p.baked_light = texel.rgb * amounts.x;
#if NORMAL_MAPS
  if (slot == kNormalSlot) p.normal = layers.under_normal = texel.xyz;
  if (slot == kClearcoatNormalSlot) p.clearcoat_normal = texel.xyz;
  if (slot == kBentNormalSlot) p.bent_normal = texel.xyz;
#endif
#if SPLAT
  if (slot == kBlendSlot) {
    p.base_color.rgb = mix(p.base_color.rgb, layers.tint * texel.rgb, amounts.x * texel.a);
  }
  if (slot == kSplatSlot) {
    p.splat_weights = texel.rgb / max(texel.r + texel.g + texel.b, 1.0);
    layers.under_color = p.base_color.rgb;
    layers.under_metallic_roughness = vec2(p.metallic, p.roughness);
  }
  float share = splat_weight(p.splat_weights, slot);
  if (slot - kSplatColorSlot < 3) {
    p.base_color.rgb += share * (texel.rgb - layers.under_color);
    p.metallic -= share * layers.under_metallic_roughness.x;
    p.roughness += share * (amounts.x - layers.under_metallic_roughness.y);
  }
  if (NORMAL_MAPS != 0 && slot - kSplatNormalSlot < 3) {
    p.normal += share * (texel.xyz - layers.under_normal);
  }
#endif
#if DETAIL
  if (slot == kDetailMaskSlot) p.detail_mask = one;
  if (slot == kDetailColorSlot) {
    p.base_color.rgb = mix(p.base_color.rgb, detailed(p.base_color.rgb, texel.rgb, amounts.y),
                           amounts.x * p.detail_mask * texel.a);
  }
  if (NORMAL_MAPS != 0 && slot == kDetailNormalSlot) {
    // The two slopes add up.
    vec3 n = layers.surface_normal;
    p.normal += p.detail_mask * dot(p.normal, n) * (texel.xyz / dot(texel.xyz, n) - n);
  }
#endif
}
