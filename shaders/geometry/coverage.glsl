// Whether a masked or blended surface exists at a sample. Both rasterisers ask here.
//! option PASS 1 2 3
#include "shaders/materials/material.glsl"
#include "shaders/styles/style.glsl"

bool covers(ivec2 pixel, Hit hit, uint flags) {
  MaterialPoint point = material_point(look_at(hit.instance), surface_at(pixel, hit), true);
  float alpha = point.base_color.a;
  if ((flags & kMasked) != 0 && alpha < point.values.alpha_cutoff) return false;
  if ((point.values.flags & kIgnoresAlpha) != 0) alpha = 1;
  StylePoint style = style_point(pixel, hit, PASS == kShadowPass);
  alpha = (PASS == kBlendPass ? max(alpha, style.wires.a) : alpha) * style.alpha;
  // Clear glass keeps a faint shadow, for the light that it reflects and bends away.
  if (PASS == kShadowPass) alpha *= 1 - 0.75 * point.values.transmission * (1 - point.metallic);
  if (PASS == kBlendPass) return alpha > 0;
  // The shadow filter weighs the four texels of this pattern equally, so it sees an even tint.
  if (PASS == kShadowPass) return alpha * 4 > ((pixel.x ^ pixel.y) & 1) * 2 + (pixel.y & 1) + 0.5;
  // An alpha of one half, give or take the table's rounding.
  return alpha >= 0.49999;
}
