// A surface's light with its node's style. Included by composite.glsl, after Layer and shade().
//! option OVERLAYS 1
#include "shaders/styles/style.glsl"

// A coat changes the light of what is under it, but not how much of the pixel that covers.
Layer coated(Layer under, Layer coat) {
  vec3 through = 1 - coat.alpha + coat.alpha * coat.passed;
  return Layer(coat.alpha * coat.radiance + through * under.radiance, under.alpha,
               through * under.passed, under.refracts);
}

Layer shade_styled(vec2 pixel, int camera, Hit hit, float behind) {
  Surface surface = surface_at(pixel, hit);
  Look look = look_at(hit.instance);
#if !STYLES
  return shade(pixel, camera, hit, behind, surface, look, false);
#else
  StylePoint style = style_point(pixel, hit, false);
  bool exact = (style.flags & kExactColor) != 0u;
#if OVERLAYS
  // A loop, so that shading is compiled once.
  Layer layer;
  for (int i = 0; i < ((style.flags & kOverlaid) != 0u ? 2 : 1); ++i) {
    Layer coat = shade(pixel, camera, hit, behind, surface, look, exact);
    if (i != 0) coat = coated(layer, coat);
    layer = coat;
    look = overlay_look(style.flags, look);
    surface.color = vec4(1);
  }
#else
  Layer layer = shade(pixel, camera, hit, behind, surface, look, exact);
#endif
#if WIRES
  // Wires stay firm on a surface that is not.
  float alpha = mix(layer.alpha, 1.0, style.wires.a);
  vec3 ink = style.wires.rgb * shading.exposure;
  layer = coated(layer, Layer(ink, style.wires.a / max(alpha, 1e-6), vec3(0), false));
  layer.alpha = alpha;
#endif
  layer.alpha *= style.alpha;
  return layer;
#endif
}
