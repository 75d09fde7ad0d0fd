// The reflectance of a thin film over a base (Belcour and Barla 2017), as KHR_materials_iridescence
// simplifies it.
#include "shaders/materials/ggx.glsl"

// The eye's response to light that interferes over a path difference, in nanometres: Gaussians that
// fit the Fourier transforms of the CIE curves, turned into linear sRGB.
vec3 interference(float path, vec3 shift) {
  const vec4 amplitude = vec4(5.4856e-13, 4.4201e-13, 5.2481e-13, 9.7470e-14) / 1.0685e-7;
  const vec4 frequency = vec4(1.6810e6, 1.7953e6, 2.2084e6, 2.2399e6);
  const vec4 variance = vec4(4.3278e9, 9.3046e9, 6.6121e9, 4.5282e9);
  const mat3 from_xyz = mat3(3.2404542, -0.9692660, 0.0556434, -1.5371385, 1.8760108, -0.2040259,
                             -0.4985314, 0.0415560, 1.0572252);
  float phase = 2e-9 * kPi * path;
  vec4 lobes = amplitude * sqrt(2 * kPi * variance) * cos(frequency * phase + shift.xyzx) *
               exp(-phase * phase * variance);
  return from_xyz * (lobes.xyz + vec3(lobes.w, 0, 0));
}

vec3 film_reflectance(vec3 base_f0, float cos_v, float film_ior, float thickness) {
  // A film of no thickness is air.
  float ior = mix(1.0, film_ior, smoothstep(0.0, 0.03, thickness));
  float cos_inside = sqrt(max(1 - (1 - cos_v * cos_v) / (ior * ior), 0));
  float top_amplitude = (ior - 1) / (ior + 1);
  float top = mix(top_amplitude * top_amplitude, 1.0, fresnel_weight(cos_v));

  vec3 root = sqrt(min(base_f0, 0.9999));
  vec3 base_ior = (1 + root) / (1 - root);
  vec3 bottom_amplitude = (base_ior - ior) / (base_ior + ior);
  vec3 bottom = mix(bottom_amplitude * bottom_amplitude, vec3(1), fresnel_weight(cos_inside));
  vec3 shift = kPi + kPi * vec3(lessThan(base_ior, vec3(ior)));

  vec3 round_trip = clamp(top * bottom, 1e-5, 0.9999);
  vec3 from_below = (1 - top) * (1 - top) * bottom / (1 - round_trip);
  vec3 sum = top + from_below;
  vec3 strength = from_below - (1 - top);
  for (int order = 1; order <= 2; ++order) {
    strength *= sqrt(round_trip);
    sum += 2 * strength * interference(order * 2 * ior * thickness * cos_inside, order * shift);
  }
  return clamp(sum, 0.0, 1.0);
}
