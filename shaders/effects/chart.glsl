// The calibration chart. Also compiled as C++, for the client that measures it.
#pragma once
#include "shaders/gl/dialect.glsl"

// Cells fill the picture, and a patch is the middle of its cell.
const int kChartColumns = 6;
const int kChartRows = 4;
CONSTANT float kChartPatchShare = 0.84f;

// Linear RGB. The first row has the hues at full strength, the second has them pale, the third runs
// up to mid grey by stops, and the fourth goes on from there, past white.
SHARED vec3 chart_radiance(int column, int row) {
  if (row >= 2) return vec3(0.18f * float(1 << (column + 6 * (row - 2))) / 32.0f);
  int bits = (0x546231 >> (4 * column)) & 7;
  vec3 hue = vec3(float(bits & 1), float((bits >> 1) & 1), float(bits >> 2));
  return row == 0 ? hue * 0.75f : hue * 0.25f + 0.15f;
}
