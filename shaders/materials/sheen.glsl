// Fibres that stand on the surface. Also compiled as C++, for the table of its albedo.
#pragma once
#include "shaders/gl/dialect.glsl"

CONSTANT float kMinSheenRoughness = 0.1f;

// The distribution of Estevez and Kulla 2017, with the visibility of Neubelt and Pettineo 2013.
SHARED float sheen_lobe(float cos_h, float cos_v, float cos_l, float roughness) {
  float sharpness = 1.0f / (roughness * roughness);
  float distribution = (2.0f + sharpness) * pow(max(1.0f - cos_h * cos_h, 1e-6f), 0.5f * sharpness);
  return distribution / (8.0f * kPi * (cos_l + cos_v - cos_l * cos_v));
}
