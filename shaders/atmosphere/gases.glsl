// What the Earth's air is made of, and how much light gets through it. Also compiled as C++.
// Lengths are in km. The coefficients are for 680, 550 and 440 nm (Bruneton 2017).
#pragma once
#include "shaders/gl/dialect.glsl"

CONSTANT float kEarthRadius = 6360.0f;
// Molecules and haze each thin to 1/e in such a rise.
CONSTANT float kMoleculeHeight = 8.0f;
CONSTANT float kHazeHeight = 1.2f;
CONSTANT float kHazeAlbedo = 0.92f;
// Ozone is the difference of two such layers, which peaks at 17 km.
CONSTANT float kOzoneUpperHeight = 20.0f;
CONSTANT float kOzoneLowerHeight = 14.0f;

SHARED vec3 molecule_scattering() { return vec3(5.802e-3f, 13.558e-3f, 33.1e-3f); }

SHARED vec3 ozone_absorption() { return vec3(0.65e-3f, 1.881e-3f, 0.085e-3f) * 2.5f; }

// The length of air at the sea's density that equals a rising ray's whole path through a layer:
// Chapman's function, with Ren and MacKenzie's (2007) approximation of exp(y^2) erfc(y).
SHARED float rising_column(float altitude, float cosine, float height) {
  float x = (kEarthRadius + altitude) / height;
  float y = sqrt(0.5f * kPi * x) * cosine;
  return height * exp(min(-altitude / height, 20.0f)) * sqrt(0.5f * kPi * x) * 2.911f /
         (1.911f * y + sqrt(y * y + 2.911f * 2.911f));
}

SHARED float air_column(float altitude, float cosine, float height) {
  float rising = rising_column(altitude, abs(cosine), height);
  if (cosine >= 0.0f) return rising;
  float lowest = (kEarthRadius + altitude) * sqrt(max(1.0f - cosine * cosine, 0.5f)) - kEarthRadius;
  return 2.0f * rising_column(lowest, 0.0f, height) - rising;
}

// The share of a light that comes down to an altitude, by the cosine of its angle from the zenith.
// The Earth hides it over the width of its disc, and a little late, as refraction does.
SHARED vec3 air_transmittance(float altitude, float cosine, float haze) {
  float ozone = air_column(altitude, cosine, kOzoneUpperHeight) -
                air_column(altitude, cosine, kOzoneLowerHeight);
  vec3 depth = molecule_scattering() * air_column(altitude, cosine, kMoleculeHeight) +
               ozone_absorption() * max(ozone, 0.0f) +
               haze / kHazeHeight * air_column(altitude, cosine, kHazeHeight);
  float horizon = -sqrt(altitude * (2.0f * kEarthRadius + altitude)) / (kEarthRadius + altitude);
  return exp(-depth) * clamp((cosine - horizon + 0.014f) / 0.014f, 0.0f, 1.0f);
}
