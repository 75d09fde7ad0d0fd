// What each pixel's paths have added up to. See traced.glsl.
#include "shaders/effects/common.glsl"
#include "shaders/glass/inputs.glsl"

layout(binding = 0, rgba32f) uniform image2DArray path_sums;
// Of their luminances.
layout(binding = 1, r32f) uniform image2DArray path_squares;
layout(std430, binding = kTraceReportStorage) buffer Report { TraceReport report; };

bool has_converged(vec4 sum, float squares) {
  float count = abs(sum.a);
  float mean = luminance(sum.rgb) / max(count, 1.0);
  float variance = (squares / max(count, 1.0) - mean * mean) / max(count - 1, 1.0);
  float allowed = glass_inputs.relative_error * mean + glass_inputs.absolute_error;
  return count >= glass_inputs.min_samples && variance <= allowed * allowed;
}
