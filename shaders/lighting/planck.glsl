// Also compiled as C++.
#pragma once
#include "shaders/gl/dialect.glsl"

// The CIE 1960 chromaticity of a black body, from 1,000 to 15,000 K (Krystek 1985).
SHARED vec2 planckian_uv(float kelvins) {
  vec3 powers = vec3(1.0f, kelvins, kelvins * kelvins);
  return vec2(dot(powers, vec3(0.860117757f, 1.54118254e-4f, 1.28641212e-7f)) /
                  dot(powers, vec3(1.0f, 8.42420235e-4f, 7.08145163e-7f)),
              dot(powers, vec3(0.317398726f, 4.22806245e-5f, 4.20481691e-8f)) /
                  dot(powers, vec3(1.0f, -2.89741816e-5f, 1.61456053e-7f)));
}

// With Y = 1.
SHARED vec3 xyz_from_uv(IN(vec2) uv) {
  return vec3(3.0f * uv.x, 2.0f * uv.y, 4.0f - uv.x - 10.0f * uv.y) / (2.0f * uv.y);
}
