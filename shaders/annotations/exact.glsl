// Paints the base colour of surfaces with kExactColor again, as its sRGB bytes.
#include "shaders/annotations/samples.glsl"
#include "shaders/materials/material.glsl"
#include "shaders/styles/style.glsl"

vec3 exact_srgb(vec3 linear) {
  vec3 c = clamp(linear, 0.0, 1.0);
  return mix(1.055 * pow(max(c, 1e-6), vec3(1 / 2.4)) - 0.055, 12.92 * c,
             lessThanEqual(c, vec3(0.0031308)));
}

// What is seen through a blended surface is left as it was shaded.
vec4 exact_layer(ivec3 here) {
  vec4 sum = vec4(0);
  for (int i = 0; i < kSamples; ++i) {
    ivec3 texel = sample_texel(here, i);
    Hit hit = hit_at(texel);
    if (hit.instance == kNothing || (flags_at(hit.instance) & kExactColor) == 0u) continue;
    if (BLENDING != 0 && first_blended(texel) != 0u) continue;
    vec2 pixel = sample_place(here, i);
    vec3 base = material_point(look_at(hit.instance), surface_at(pixel, hit), false).base_color.rgb;
    vec4 wires = style_point(pixel, hit, false).wires;
    sum += vec4(exact_srgb(mix(base, wires.rgb, wires.a)), 1);
  }
  return sum / kSamples;
}
