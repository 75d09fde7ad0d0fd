// The materials table and the layout of texture memory. Also compiled as C++.
#pragma once
#include "shaders/gl/dialect.glsl"

// What a Look does not already hold. The material's maps follow it in the table.
struct MaterialRecord {
  vec3 emissive;
  float reflectance;  // of the dielectric, head on
  uint map_count;
  uint alpha_map_count;  // the first maps, which are all that coverage needs
  float alpha_cutoff;
  uint flags;
  vec3 specular_color;
  float specular;
  vec2 normal_scale;
  float occlusion_strength;
  float ior;
  float clearcoat;
  float clearcoat_roughness;
  vec2 clearcoat_normal_scale;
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
};

const int kMaterialTexels = 9;
const uint kUnlit = 1u;
const uint kIgnoresAlpha = 2u;

// One texture slot in use.
struct MapRecord {
  uint first_texel;
  uint size;  // the width, and the height in the high half
  uint slot;
  uint flags;
  vec2 u_axis;  // of the UV transform
  vec2 v_axis;
  vec2 offset;
  uint uv_set;
  uint channel;
};

const int kMapTexels = 3;
// MapRecord::flags begins with two bits of TextureWrap for u, and two for v.
const uint kNearest = 16u;
const uint kSrgb = 32u;
const uint kSameAsLast = 64u;  // it would fetch what the map before it did

// In the order of the schema.
const uint kBaseColorSlot = 0u;
const uint kOpacitySlot = 1u;
const uint kOcclusionSlot = 2u;
const uint kRoughnessSlot = 3u;
const uint kMetallicSlot = 4u;
const uint kNormalSlot = 5u;
const uint kEmissiveSlot = 6u;
const uint kSpecularSlot = 7u;
const uint kSpecularColorSlot = 8u;
const uint kClearcoatSlot = 9u;
const uint kClearcoatRoughnessSlot = 10u;
const uint kClearcoatNormalSlot = 11u;
const uint kSheenColorSlot = 12u;
const uint kSheenRoughnessSlot = 13u;
const uint kTransmissionSlot = 14u;
const uint kThicknessSlot = 15u;
const uint kAnisotropySlot = 16u;
const uint kIridescenceSlot = 17u;
const uint kIridescenceThicknessSlot = 18u;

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
