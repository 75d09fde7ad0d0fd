// The materials table and the layout of texture memory. Also compiled as C++.
#pragma once
#include "shaders/gl/dialect.glsl"

// What a Look does not already hold. A DrawRecord and the material's maps follow it in the table.
struct MaterialRecord {
  vec3 emissive;
  float reflectance;  // of the dielectric, head on
  uint map_count;
  uint alpha_map_count;  // the first maps, which are all that coverage needs
  float alpha_cutoff;
  uint flags;
  vec3 specular_color;
  float specular;
  float triplanar_sharpness;
  float ior;
  float clearcoat;
  float clearcoat_roughness;
  vec3 sheen_color;
  float sheen_roughness;
  vec3 absorption;  // a metre
  float thickness;
  float transmission;
  float anisotropy;
  vec2 anisotropy_direction;
  float iridescence;
  float iridescence_ior;
  vec2 iridescence_thickness;
  vec3 wrap;            // how far past the terminator each colour reaches, as a cosine
  float scatter_depth;  // 0 unless light gets through the body's own shadow
  vec3 transmittance;
  float refraction;
  vec3 backlight;
  float toon_bands;
  vec3 thin_transmission;
  float back_diffuse;
  vec3 rim;  // strength, tint and power
  float toon_softness;
  vec4 finish;  // size, and how much roughness, colour and normal vary
  vec3 unused;
  float occlusion;  // read only with BAKED_LIGHT
};

const int kMaterialTexels = 15;

// MaterialRecord::flags begins with two bits of diffuse mode, and two of specular mode.
const uint kLambert = 0u;
const uint kBurley = 1u;
const uint kLambertWrap = 2u;
const uint kToonDiffuse = 3u;
const uint kGgx = 0u;
const uint kSchlickGgx = 1u;
const uint kToonSpecular = 2u;
const uint kNoSpecular = 3u;
const uint kUnlit = 16u;
const uint kIgnoresAlpha = 32u;
const uint kSimple = 64u;
const uint kNoMetal = 128u;
const uint kLitFromBehind = 256u;
const uint kWorldMapping = 512u;
const uint kLitByLightmap = 1024u;  // it is unlit, but for that
const uint kFoliage = 2048u;
// Then come the responses to water and to snow: ten bits each, in which 1 is so many steps.
const uint kWetResponseShift = 12u;
const uint kSnowResponseShift = 22u;
CONSTANT float kResponseSteps = 500.0f;

SHARED vec2 weather_responses(uint flags) {
  return vec2(flags >> kWetResponseShift & 1023u, flags >> kSnowResponseShift) / kResponseSteps;
}

// One texture slot in use.
struct MapRecord {
  uint first_texel;
  uint size;  // the width, and the height in the high half
  uint slot;
  uint flags;
  vec2 u_axis;  // of the UV transform
  vec2 v_axis;
  vec2 offset;
  vec2 amounts;  // the material's numbers that only this slot reads: see kSlotKinds
};

const int kMapTexels = 3;
// MapRecord::flags begins with two bits of TextureWrap for u, and two for v.
const uint kNearest = 16u;
const uint kSrgb = 32u;
const uint kSameAsLast = 64u;  // it would fetch what the map before it did
const uint kNoMipmaps = 128u;
const uint kIsotropic = 256u;
const uint kTriplanar = 512u;
const uint kDistanceField = 1024u;
const uint kUvSetShift = 12u;
const uint kChannelShift = 14u;

// In the order in which they are applied. Coverage needs these:
const uint kHeightSlot = 0u;
const uint kBaseColorSlot = 1u;
const uint kOpacitySlot = 2u;
// The simple path needs these too:
const uint kBlendSlot = 3u;
const uint kOrmSlot = 4u;
const uint kMetallicRoughnessSlot = 5u;
const uint kOcclusionSlot = 6u;
const uint kRoughnessSlot = 7u;
const uint kMetallicSlot = 8u;
const uint kEmissiveSlot = 9u;
const uint kLightmapSlot = 10u;
const uint kTransmissionSlot = 11u;
const uint kSplatSlot = 12u;
const uint kSplatColorSlot = 13u;  // and two more
const uint kDetailMaskSlot = 16u;
const uint kDetailColorSlot = 17u;
const uint kWeatherMaskSlot = 18u;
// These hold normals:
const uint kNormalSlot = 19u;
const uint kSplatNormalSlot = 20u;  // and two more
const uint kDetailNormalSlot = 23u;
const uint kBentNormalSlot = 24u;
const uint kClearcoatNormalSlot = 25u;
// And these the layers' numbers:
const uint kSpecularSlot = 26u;
const uint kSpecularColorSlot = 27u;
const uint kClearcoatSlot = 28u;
const uint kClearcoatRoughnessSlot = 29u;
const uint kSheenColorSlot = 30u;
const uint kSheenRoughnessSlot = 31u;
const uint kThicknessSlot = 32u;
const uint kRefractionSlot = 33u;
const uint kAnisotropySlot = 34u;
const uint kIridescenceSlot = 35u;
const uint kIridescenceThicknessSlot = 36u;
const uint kSubsurfaceSlot = 37u;
const uint kTransmittanceSlot = 38u;
const uint kBacklightSlot = 39u;
const uint kRimSlot = 40u;
const uint kSlotCount = 41u;

SHARED bool holds_normals(uint slot) { return slot >= kNormalSlot && slot <= kClearcoatNormalSlot; }

// All textures share one array texture, addressed as a flat run of texels. So any number of them,
// of any size, take one texture unit and can be mixed in one pass.
const uint kTexelRowBits = 10u;
const uint kTexelLayerBits = 20u;

// Where a mip level begins. Each level is given a little more room than it needs, which gives the
// sum a closed form for any size.
SHARED uint mip_offset(uint width, uint height, uint level) {
  uint area = width * height;
  uint side = max(width, height);
  return 4u * (area - (area >> (2u * level))) / 3u + 2u * (side - (side >> level)) + 3u * level;
}
