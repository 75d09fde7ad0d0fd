// Whether a masked or blended surface exists at a sample. Both rasterisers ask here.
//! option PASS 1 2 3
#include "shaders/materials/material.glsl"

bool covers(ivec2 pixel, Hit hit, uint flags) {
  Look look = look_at(hit.instance);
  MaterialRecord record = material_at(look.material);
  float alpha = base_color_at(look, record, surface_at(pixel, hit)).a;
  if ((flags & kMasked) != 0) return alpha >= record.alpha_cutoff;
  if (PASS == kBlendPass) return alpha > 0;
  // The shadow filter weighs the four texels of this pattern equally, so it sees an even tint.
  if (PASS == kShadowPass) return alpha * 4 > ((pixel.x ^ pixel.y) & 1) * 2 + (pixel.y & 1) + 0.5;
  // An alpha of one half, give or take the table's rounding.
  return alpha >= 0.49999;
}
