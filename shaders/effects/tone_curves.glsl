// From linear radiance to display values. Also compiled as C++.
#pragma once
#include "shaders/gl/dialect.glsl"

// Stephen Hill's fit of the ACES reference and sRGB output transforms.
SHARED vec3 aces(IN(vec3) radiance) {
  const mat3 to_ap1 = mat3(0.59719f, 0.07600f, 0.02840f, 0.35458f, 0.90834f, 0.13383f, 0.04823f,
                           0.01566f, 0.83777f);
  const mat3 from_ap1 = mat3(1.60475f, -0.10208f, -0.00327f, -0.53108f, 1.10813f, -0.07276f,
                             -0.07367f, -0.00605f, 1.07602f);
  vec3 c = to_ap1 * radiance;
  return from_ap1 *
         ((c * (c + 0.0245786f) - 0.000090537f) / (c * (0.983729f * c + 0.4329510f) + 0.238081f));
}

// Unreal Engine 3's curve. It has a gamma of 2.2 built in, which is taken out again.
SHARED vec3 unreal(IN(vec3) c) { return pow(1.019f * c / (c + 0.155f), vec3(2.2f)); }

// John Hable's curve from Uncharted 2, with his exposure bias of 2 and white point of 11.2.
SHARED vec3 filmic(IN(vec3) c) {
  vec4 x = vec4(2.0f * c, 11.2f);
  x = (x * (0.15f * x + 0.05f) + 0.004f) / (x * (0.15f * x + 0.5f) + 0.06f) - 0.02f / 0.3f;
  return vec3(x) / x.w;
}

// Troy Sobotka's AgX, with Benjamin Wrensch's polynomial for its contrast curve.
SHARED vec3 agx(IN(vec3) c) {
  const mat3 inset = mat3(0.84247906f, 0.04232824f, 0.04237565f, 0.07843360f, 0.87846864f,
                          0.07843360f, 0.07922375f, 0.07916613f, 0.87914297f);
  vec3 x = clamp((log2(max(inset * c, 1e-10f)) + 12.47393f) / 16.5f, 0.0f, 1.0f);
  x = (((((15.5f * x - 40.14f) * x + 31.96f) * x - 6.868f) * x + 0.4298f) * x + 0.1191f) * x -
      0.00232f;
  return pow(max(inverse(inset) * x, 0.0f), vec3(2.2f));
}

// Khronos PBR Neutral: colours pass unchanged until they near white.
SHARED vec3 neutral(IN(vec3) radiance) {
  const float knee = 0.76f;
  float darkest = min(radiance.x, min(radiance.y, radiance.z));
  vec3 c = radiance - (darkest < 0.08f ? darkest - 6.25f * darkest * darkest : 0.04f);
  float peak = max(max(c.x, c.y), max(c.z, knee));
  float new_peak = 1.0f - (1.0f - knee) * (1.0f - knee) / (peak + 1.0f - 2.0f * knee);
  return mix(vec3(new_peak), c * (new_peak / peak), 1.0f / (0.15f * (peak - new_peak) + 1.0f));
}

// From 0 to 1. `curve` is a ToneCurve.
SHARED vec3 tone_mapped(int curve, IN(vec3) radiance) {
  vec3 c = clamp(radiance, 0.0f, 1e12f);
  if (curve == 1) c = c / (c + 1.0f);
  if (curve == 2) c = aces(c);
  if (curve == 3) c = unreal(c);
  if (curve == 4) c = filmic(c);
  if (curve == 5) c = agx(c);
  if (curve == 6) c = neutral(c);
  return clamp(c, 0.0f, 1.0f);
}

// For values from 0 to 1. `transfer` is a Transfer.
SHARED vec3 transferred(int transfer, float inverse_gamma, IN(vec3) c) {
  if (transfer == 1) return pow(c, vec3(inverse_gamma));
  // c^(1/2.4) as a blend of square roots, which llvmpipe takes far sooner. Within 0.02 of a byte.
  vec3 r2 = sqrt(c);
  vec3 r4 = sqrt(r2);
  vec3 curve = -0.0646139f + r4 * (0.1961528f - 0.3354592f * r2) + 1.1226401f * r2 + 0.0813146f * c;
  return mix(curve, 12.92f * c, lessThanEqual(c, vec3(0.0031308f)));
}
