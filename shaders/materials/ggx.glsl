// The microfacet specular lobes. A visibility is masking and shadowing over 4 cos cos. Also
// compiled as C++.
#pragma once
#include "shaders/gl/dialect.glsl"

// Below this, a light's highlight falls between the pixels.
CONSTANT float kMinRoughness = 0.045f;
// The floor that the `schlick_ggx` mode is defined with.
CONSTANT float kMinSchlickRoughness = 0.04f;

// Schlick 1994: the weight of f90.
SHARED float fresnel_weight(float cosine) {
  float m = 1.0f - cosine;
  return m * m * m * m * m;
}

// 1 - cos^2 would lose it on smooth surfaces.
SHARED float squared_sine(IN(vec3) a, IN(vec3) b) {
  vec3 lean = cross(a, b);
  return min(dot(lean, lean), 1.0f);
}

// Walter et al. 2007.
SHARED float ggx_distribution(float sin2, float alpha) {
  float a2 = alpha * alpha;
  float spread = sin2 + (1.0f - sin2) * a2;
  return a2 / (kPi * spread * spread);
}

// Height-correlated (Heitz 2014).
SHARED float smith_visibility(float cos_v, float cos_l, float alpha) {
  float a2 = alpha * alpha;
  return 0.5f / (cos_l * sqrt(a2 + (1.0f - a2) * cos_v * cos_v) +
                 cos_v * sqrt(a2 + (1.0f - a2) * cos_l * cos_l));
}

// Separable, in Schlick's form, with the k of Karis 2013.
SHARED float schlick_visibility(float cos_v, float cos_l, float roughness) {
  float k = (roughness + 1.0f) * (roughness + 1.0f) / 8.0f;
  return 0.25f / (mix(cos_v, 1.0f, k) * mix(cos_l, 1.0f, k));
}

// These have two widths (Burley 2012). Directions are in the frame of those and the normal.
SHARED float anisotropic_distribution(IN(vec3) halfway, IN(vec2) alphas) {
  vec3 slopes = halfway / vec3(alphas, 1.0f);
  float spread = max(dot(slopes, slopes), 1e-6f);
  return 1.0f / (kPi * alphas.x * alphas.y * spread * spread);
}

SHARED float anisotropic_visibility(IN(vec3) to_eye, IN(vec3) to_light, IN(vec2) alphas) {
  return 0.5f / (max(to_light.z, 0.0f) * length(to_eye * vec3(alphas, 1.0f)) +
                 max(to_eye.z, 1e-3f) * length(to_light * vec3(alphas, 1.0f)));
}

// A flat disc with the energy of the GGX lobe. It is the whole highlight, with no cosine.
SHARED float toon_highlight(float sin2, float alpha, float softness) {
  float edge = 2.0f * sqrt(sin2) / alpha;
  return (1.0f - smoothstep(1.0f - 2.0f * softness, 1.0f + 2.0f * softness, edge)) /
         (kPi * alpha * alpha);
}
