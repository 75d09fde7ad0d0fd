// The materials table and the layout of texture memory. Also compiled as C++.
#pragma once
#include "shaders/gl/dialect.glsl"

// What a Look does not already hold.
struct MaterialRecord {
  vec3 emissive;
  float reflectance;  // of the dielectric, head on
  uint first_texel;
  uint texture_size;  // the width, and the height in the high half; 0 for no texture
  vec2 uv_scale;
  float alpha_cutoff;
  uint wrap;     // as TextureWrap
  uint nearest;  // 1 or 0
  uint unused;
};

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
