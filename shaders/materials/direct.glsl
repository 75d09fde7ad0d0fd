// What a material makes of light from one direction. Also compiled as C++.
#pragma once
#include "shaders/materials/bsdf.glsl"
#include "shaders/materials/diffuse.glsl"

// The BSDF times the cosine at the light.
SHARED vec3 reflect_light(IN(Bsdf) b, IN(vec3) to_light) {
  float cosine = dot(b.normal, to_light);
  float cos_l = clamp(cosine, 0.0f, 1.0f);
  vec3 halfway = b.to_eye + to_light;
  halfway *= inversesqrt(max(dot(halfway, halfway), 1e-12f));
  float cos_d = clamp(dot(b.to_eye, halfway), 0.0f, 1.0f);
  float weight = b.simple || b.specular_mode == kToonSpecular ? 0.0f : fresnel_weight(cos_d);
  float sin2 = squared_sine(b.normal, halfway);
#if ANISOTROPY
  mat3 frame = mat3(b.grain, cross(b.normal, b.grain), b.normal);
  vec2 alphas = vec2(b.grain_alpha, b.alpha);
  float distribution = anisotropic_distribution(halfway * frame, alphas);
  float visibility = anisotropic_visibility(b.to_eye * frame, to_light * frame, alphas);
#else
  float distribution = ggx_distribution(sin2, b.alpha);
  float visibility = smith_visibility(b.cos_v, cos_l, b.alpha);
#endif
  // Kelemen and Szirmay-Kalos 2001, with about the gain that keeps a rough metal's energy.
  if (b.simple) visibility = (0.25f + 0.5f * b.alpha * b.alpha) / max(cos_d * cos_d, 0.1f);

  vec3 fresnel = mix(b.f0, b.f90, weight);
  vec3 entering = vec3(1.0f - mix(b.dielectric.x, b.dielectric.y, weight));
  float highlight = distribution * visibility * cos_l;
  vec3 falloff = vec3(cos_l);
#if MODES
  if (b.specular_mode == kSchlickGgx) {
    highlight = distribution * schlick_visibility(b.cos_v, cos_l, b.roughness) * cos_l;
    entering = max(1.0f - fresnel, 0.0f);
  }
  if (b.specular_mode == kToonSpecular) {
    highlight = toon_highlight(sin2, b.alpha, b.toon.y) * toon_falloff(cos_l, 1.0f, b.toon.y);
  }
  if (b.specular_mode == kNoSpecular) highlight = 0.0f;
  if (b.diffuse_mode == kBurley) falloff = vec3(burley_falloff(cos_l, b.cos_v, cos_d, b.roughness));
  if (b.diffuse_mode == kLambertWrap) falloff = vec3(wrapped_falloff(cosine, b.roughness));
  if (b.diffuse_mode == kToonDiffuse) falloff = vec3(toon_falloff(cos_l, b.toon.x, b.toon.y));
#endif
#if SCATTERING
  falloff = max(falloff + subsurface_falloff(cosine, b.wrap) - cos_l, 0.0f);
#endif
  vec3 reflected = fresnel * highlight + b.diffuse * entering * falloff * (1.0f / kPi);
#if SCATTERING
  reflected += (b.behind * max(-cosine, 0.0f) + b.backlight * (0.5f - 0.5f * cosine)) / kPi +
               b.transmittance * forward_scattering(cosine, -dot(b.to_eye, to_light));
#endif
#if RIM
  reflected += b.rim * (smoothstep(0.0f, 0.25f, cos_l) / kPi);
#endif
#if SHEEN
  reflected +=
      b.sheen * (cos_l * sheen_lobe(dot(b.normal, halfway), b.cos_v, cos_l, b.sheen_roughness));
#endif
#if CLEARCOAT
  float coat_cos_l = clamp(dot(b.coat_normal, to_light), 0.0f, 1.0f);
  reflected += b.coat * mix(kCoatReflectance, 1.0f, fresnel_weight(cos_d)) * coat_cos_l *
               ggx_distribution(squared_sine(b.coat_normal, halfway), b.coat_alpha) *
               smith_visibility(view_cosine(b.coat_normal, b.to_eye), coat_cos_l, b.coat_alpha);
#endif
  return reflected;
}
