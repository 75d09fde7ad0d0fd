// One group for each camera makes a histogram of luminance from a grid of samples, as shares of the
// fullest bin, and works out the exposure. Sums are of integers, so they repeat exactly.
#include "shaders/effects/picture.glsl"

layout(local_size_x = 32, local_size_y = 32) in;

layout(binding = 0, r32f) uniform image2DArray meter;
// How much of the exposure that it holds is kept.
layout(location = 0) uniform float inertia;

const int kSamplesInSide = 128;

shared uint counts[kMeterBins];
// Of the samples' places within each bin, in 1/256.
shared uint fractions[kMeterBins];
shared uint fullest;
shared uint total;

// In stops.
float wanted_exposure() {
  float below = 0;
  vec2 sum = vec2(0);
  for (int bin = 0; bin < kMeterBins; ++bin) {
    float count = counts[bin];
    float counted = min(below + count, 0.95 * total) - max(below, 0.1 * total);
    sum += max(counted, 0.0) * vec2(bin + fractions[bin] / (256 * max(count, 1.0)), 1);
    below += count;
  }
  float stops = total == 0 ? 0.0 : log2(settings.auto_exposure_target) - (sum.x / sum.y / 4 - 16);
  return min(max(stops, log2(settings.auto_exposure_min_factor)),
             log2(settings.auto_exposure_max_factor));
}

void main() {
  uint thread = gl_LocalInvocationIndex;
  int camera = int(gl_WorkGroupID.x);
  if (thread < kMeterBins) counts[thread] = fractions[thread] = 0;
  if (thread == 0) fullest = total = 0;
  barrier();

  for (uint i = thread; i < kSamplesInSide * kSamplesInSide; i += 1024) {
    vec2 place = (vec2(i % kSamplesInSide, i / kSamplesInSide) + 0.5) / kSamplesInSide;
    vec4 c = texelFetch(picture, ivec3(place * picture_size(), camera), 0);
    // What is black or clear says nothing about the light.
    if (c.a < 0.5 || luminance(c.rgb) <= 0) continue;
    uint at = uint(clamp(4 * (log2(luminance(c.rgb) / c.a) + 16), 0.0, kMeterBins - 0.01) * 256);
    atomicAdd(counts[at >> 8], 1u);
    atomicAdd(fractions[at >> 8], at & 255u);
  }
  barrier();
  if (thread < kMeterBins) {
    atomicMax(fullest, counts[thread]);
    atomicAdd(total, counts[thread]);
  }
  barrier();

  ivec3 texel = ivec3(thread, 0, camera);
  if (thread < kMeterBins)
    imageStore(meter, texel, vec4(counts[thread] / max(float(fullest), 1.0)));
  if (thread == kMeterBins) {
    float stops = wanted_exposure();
    if (inertia > 0) stops = mix(stops, imageLoad(meter, texel).x, inertia);
    imageStore(meter, texel, vec4(stops));
  }
}
