// How shading finds what the tracer saw in a pixel.
//! option TRACED_GLASS 1
#include "shaders/geometry/views.glsl"
#include "shaders/glass/inputs.glsl"

// Set by the tracer itself.
#ifndef TRACING
#define TRACING 0
#endif

// For screen-space glass: with mipmaps, and the background still to be added, times 1 - alpha.
// For traced glass: the sum of the radiance of a pixel's paths, and their number, which is negative
// where the eye is inside glass.
layout(binding = kBackdropUnit) uniform sampler2DArray backdrop;

vec4 traced_sum(ivec2 pixel, int camera) {
  pixel = clamp(pixel + ivec2(0, view.top_row), ivec2(0), textureSize(backdrop, 0).xy - 1);
  return texelFetch(backdrop, ivec3(pixel, camera), 0);
}

// The mean radiance, and 1; or -1 if the eye is inside glass. Where no path of the pixel met a
// sliver of glass, its neighbours' stand in; and if they have none either, all is 0.
vec4 traced_radiance(vec2 place, int camera) {
  // Places count from a pixel's first sample.
  ivec2 pixel = ivec2(floor(place - glass_inputs.to_center + 0.5));
  vec4 sum = traced_sum(pixel, camera);
  for (int i = sum.a == 0 ? 0 : 9; i < 9; ++i) {
    sum += abs(traced_sum(pixel + ivec2(i % 3, i / 3) - 1, camera));
  }
  return sum / max(abs(sum.a), 1.0);
}
