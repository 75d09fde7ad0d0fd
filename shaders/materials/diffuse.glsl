// How diffuse light falls off with the cosine at the light, which is negative behind the surface.
// Lambert's falloff is that cosine, held at 0. Also compiled as C++.
#pragma once
#include "shaders/materials/ggx.glsl"

// Burley 2012. `cos_d` is between the light and the halfway vector.
SHARED float burley_falloff(float cos_l, float cos_v, float cos_d, float roughness) {
  float grazing = 0.5f + 2.0f * roughness * cos_d * cos_d;
  return cos_l * mix(1.0f, grazing, fresnel_weight(cos_l)) *
         mix(1.0f, grazing, fresnel_weight(cos_v));
}

// Reaches past the terminator, with Lambert's energy (McAuley 2011).
SHARED float wrapped_falloff(float cosine, float wrap) {
  return max(cosine + wrap, 0.0f) / ((1.0f + wrap) * (1.0f + wrap));
}

// Lambert's, rounded up to one of a few levels. Each step is `softness` wide.
SHARED float toon_falloff(float cos_l, float bands, float softness) {
  float level = floor(cos_l * bands);
  return (level + smoothstep(0.0f, min(softness * bands, 1.0f), cos_l * bands - level)) / bands;
}

// Lambert's with its corner blurred, as light that travels under a curved surface does (Penner
// 2011), and with the same energy.
SHARED vec3 subsurface_falloff(float cosine, IN(vec3) wrap) {
  vec3 inside = max(wrap - abs(cosine), 0.0f);
  return (max(cosine, 0.0f) + inside * inside / max(4.0f * wrap, 1e-6f)) /
         (1.0f + wrap * wrap / 3.0f);
}

// Light that has crossed a body keeps mostly to its way: the phase function of Henyey and
// Greenstein 1941, with g = 1/2. It is a BRDF times a cosine.
SHARED float forward_scattering(float cosine, float cos_onward) {
  float spread = 1.25f - cos_onward;
  return clamp(0.3f - cosine, 0.0f, 1.0f) * 0.75f / (4.0f * kPi * spread * sqrt(spread));
}
