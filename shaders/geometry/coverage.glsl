// Whether a masked or blended surface exists at a sample. Both rasterisers ask here.
//! option PASS 1 2 3
// The lattice takes colours too.
#if PASS != 4
#define ONLY_ALPHA
#endif
#include "shaders/materials/draw_order.glsl"
#include "shaders/materials/draw_state.glsl"
#include "shaders/materials/material.glsl"
#include "shaders/styles/style.glsl"

// For a surface that no mask has cut away. `clear` is the share of light that it transmits.
bool is_dense_enough(ivec2 pixel, float alpha, float clear) {
  // A map of shelter: glass keeps rain off too.
  if (PASS == kShadowPass && view.top_row < 0) return alpha > 0;
  // Clear glass keeps a faint shadow, for the light that it reflects and bends away.
  if (PASS == kShadowPass) alpha *= 1 - 0.75 * clear;
  if (PASS == kBlendPass) return alpha > 0;
  // The shadow filter weighs the four texels of this pattern equally, so it sees an even tint.
  if (PASS == kShadowPass) return alpha * 4 > ((pixel.x ^ pixel.y) & 1) * 2 + (pixel.y & 1) + 0.5;
  // An alpha of one half, give or take the table's rounding.
  return alpha >= 0.49999;
}

bool covers(Surface surface, Look look, uint flags) {
  ivec2 pixel = ivec2(surface.pixel);
  MaterialPoint point = material_point(look, surface, true);
  DrawRecord draw = draw_at(look.material);
  float alpha = point.base_color.a;
  float cutoff = point.values.alpha_cutoff;
  // A hash would make a noisy shadow, so it casts that of a blended surface.
  bool as_blended = FADES != 0 && PASS == kShadowPass && (draw.state & kHashed) != 0;
#if FADES
  if (PASS != kShadowPass) {
    if (is_cut_away(draw, surface)) return false;
    cutoff = mask_threshold(draw, surface, cutoff);
  }
#endif
  if ((flags & kMasked) != 0 && alpha < cutoff && !as_blended) return false;
  if ((point.values.flags & kIgnoresAlpha) != 0 && !as_blended) alpha = 1;
#if FADES
  if (PASS != kShadowPass) alpha *= fade_share(draw, surface, 0);
#endif
#if BLEND_MODES || DRAW_ORDER
  if (PASS != kBlendPass && (draw.state & kBodiless) != 0) return false;
  if (PASS == kBlendPass && counts_when_clear(draw)) return true;
#endif
  StylePoint style = style_point(pixel, surface.hit, PASS == kShadowPass);
  alpha = (PASS == kBlendPass ? max(alpha, style.wires.a) : alpha) * style.alpha;
  return is_dense_enough(pixel, alpha, point.values.transmission * (1 - point.metallic));
}
