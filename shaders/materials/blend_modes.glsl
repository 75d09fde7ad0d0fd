// Each blend mode as a Layer, which adds alpha * radiance and passes 1 - alpha + alpha * passed.
// Included by composite.glsl, after Layer.

Layer in_blend_mode(Layer layer, uint state) {
  uint mode = state & 7u;
  vec3 light = layer.radiance;
  if (mode == kAdd) return Layer(light, layer.alpha, vec3(1), false);
  if (mode == kSubtract) return Layer(-light, layer.alpha, vec3(1), false);
  if (mode == kMultiply) {
    return Layer(vec3(0), layer.alpha, light / max(shading.exposure, 1e-20), false);
  }
  if (mode == kPremultiplied) {
    layer.alpha = max(layer.alpha, 1e-4);
    layer.radiance /= layer.alpha;
  }
  return layer;
}
