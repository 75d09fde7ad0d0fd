// The reflectance of a thin film over a base (Belcour and Barla 2017), as KHR_materials_iridescence
// simplifies it. Also compiled as C++.
#pragma once
#include "shaders/materials/ggx.glsl"

// The eye's response to light that interferes over a path difference, in nanometres: Gaussians that
// fit the Fourier transforms of the CIE curves, turned into linear sRGB.
SHARED vec3 interference(float path, IN(vec3) shift) {
  const vec4 amplitude = vec4(5.4856e-13f, 4.4201e-13f, 5.2481e-13f, 9.7470e-14f) / 1.0685e-7f;
  const vec4 frequency = vec4(1.6810e6f, 1.7953e6f, 2.2084e6f, 2.2399e6f);
  const vec4 variance = vec4(4.3278e9f, 9.3046e9f, 6.6121e9f, 4.5282e9f);
  const mat3 from_xyz = mat3(3.2404542f, -0.9692660f, 0.0556434f, -1.5371385f, 1.8760108f,
                             -0.2040259f, -0.4985314f, 0.0415560f, 1.0572252f);
  float phase = 2e-9f * kPi * path;
  vec4 lobes = amplitude * sqrt(2.0f * kPi * variance) *
               cos(frequency * phase + vec4(shift, shift.x)) * exp(-phase * phase * variance);
  return from_xyz * vec3(lobes.x + lobes.w, lobes.y, lobes.z);
}

SHARED vec3 film_reflectance(IN(vec3) base_f0, float cos_v, float film_ior, float thickness) {
  // A film of no thickness is air.
  float ior = mix(1.0f, film_ior, smoothstep(0.0f, 0.03f, thickness));
  float cos_inside = sqrt(max(1.0f - (1.0f - cos_v * cos_v) / (ior * ior), 0.0f));
  float top_amplitude = (ior - 1.0f) / (ior + 1.0f);
  float top = mix(top_amplitude * top_amplitude, 1.0f, fresnel_weight(cos_v));

  vec3 root = sqrt(min(base_f0, 0.9999f));
  vec3 base_ior = (1.0f + root) / (1.0f - root);
  vec3 bottom_amplitude = (base_ior - ior) / (base_ior + ior);
  vec3 bottom = mix(bottom_amplitude * bottom_amplitude, vec3(1.0f), fresnel_weight(cos_inside));
  vec3 shift = kPi + kPi * vec3(lessThan(base_ior, vec3(ior)));

  vec3 round_trip = clamp(top * bottom, 1e-5f, 0.9999f);
  vec3 from_below = (1.0f - top) * (1.0f - top) * bottom / (1.0f - round_trip);
  vec3 sum = top + from_below;
  vec3 strength = from_below - (1.0f - top);
  for (int order = 1; order <= 2; ++order) {
    strength *= sqrt(round_trip);
    float trips = float(order);
    sum +=
        2.0f * strength * interference(trips * 2.0f * ior * thickness * cos_inside, trips * shift);
  }
  return clamp(sum, 0.0f, 1.0f);
}

// The f0 with which Schlick's formula gives the film's reflectance toward the eye.
SHARED vec3 f0_under_film(IN(vec3) f0, float cos_v, float film_ior, float thickness) {
  float weight = min(fresnel_weight(cos_v), 0.99f);
  vec3 film = film_reflectance(f0, cos_v, film_ior, thickness);
  return clamp((film - weight) / (1.0f - weight), 0.0f, 1.0f);
}
