// From linear radiance to display values. The options are numbered as ToneCurve and Transfer.
//! option TONE_CURVE 1 2 3 4 5 6
//! option TRANSFER 1
#include "shaders/lighting/shading.glsl"

// Stephen Hill's fit of the ACES reference and sRGB output transforms.
vec3 aces(vec3 c) {
  const mat3 to_ap1 =
      mat3(0.59719, 0.07600, 0.02840, 0.35458, 0.90834, 0.13383, 0.04823, 0.01566, 0.83777);
  const mat3 from_ap1 =
      mat3(1.60475, -0.10208, -0.00327, -0.53108, 1.10813, -0.07276, -0.07367, -0.00605, 1.07602);
  c = to_ap1 * c;
  return from_ap1 *
         ((c * (c + 0.0245786) - 0.000090537) / (c * (0.983729 * c + 0.4329510) + 0.238081));
}

// Unreal Engine 3's curve. It has a gamma of 2.2 built in, which is taken out again.
vec3 unreal(vec3 c) { return pow(1.019 * c / (c + 0.155), vec3(2.2)); }

// John Hable's curve from Uncharted 2, with his exposure bias of 2 and white point of 11.2.
vec3 filmic(vec3 c) {
  vec4 x = vec4(2 * c, 11.2);
  x = (x * (0.15 * x + 0.05) + 0.004) / (x * (0.15 * x + 0.5) + 0.06) - 0.02 / 0.3;
  return x.rgb / x.w;
}

// Troy Sobotka's AgX, with Benjamin Wrensch's polynomial for its contrast curve.
vec3 agx(vec3 c) {
  const mat3 inset = mat3(0.84247906, 0.04232824, 0.04237565, 0.07843360, 0.87846864, 0.07843360,
                          0.07922375, 0.07916613, 0.87914297);
  vec3 x = clamp((log2(max(inset * c, 1e-10)) + 12.47393) / 16.5, 0.0, 1.0);
  x = (((((15.5 * x - 40.14) * x + 31.96) * x - 6.868) * x + 0.4298) * x + 0.1191) * x - 0.00232;
  return pow(max(inverse(inset) * x, 0), vec3(2.2));
}

// Khronos PBR Neutral: colours pass unchanged until they near white.
vec3 neutral(vec3 c) {
  const float knee = 0.76;
  float darkest = min(c.r, min(c.g, c.b));
  c -= darkest < 0.08 ? darkest - 6.25 * darkest * darkest : 0.04;
  float peak = max(max(c.r, c.g), max(c.b, knee));
  float new_peak = 1 - (1 - knee) * (1 - knee) / (peak + 1 - 2 * knee);
  return mix(vec3(new_peak), c * (new_peak / peak), 1 / (0.15 * (peak - new_peak) + 1));
}

vec3 tone_curve(vec3 c) {
  if (TONE_CURVE == 1) return c / (c + 1);
  if (TONE_CURVE == 2) return aces(c);
  if (TONE_CURVE == 3) return unreal(c);
  if (TONE_CURVE == 4) return filmic(c);
  if (TONE_CURVE == 5) return agx(c);
  if (TONE_CURVE == 6) return neutral(c);
  return c;
}

// For values from 0 to 1.
vec3 encode(vec3 c) {
  if (TRANSFER == 1) return pow(c, vec3(shading.inverse_gamma));
  // c^(1/2.4) as a blend of square roots, which llvmpipe takes far sooner. Within 0.02 of a byte.
  vec3 r2 = sqrt(c);
  vec3 r4 = sqrt(r2);
  vec3 curve = -0.0646139 + r4 * (0.1961528 - 0.3354592 * r2) + 1.1226401 * r2 + 0.0813146 * c;
  return mix(curve, 12.92 * c, lessThanEqual(c, vec3(0.0031308)));
}

vec3 to_display(vec3 radiance) {
  return encode(clamp(tone_curve(clamp(radiance, 0.0, 1e12)), 0.0, 1.0));
}
