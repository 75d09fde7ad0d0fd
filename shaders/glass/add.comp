// Adds a round's paths to their pixels. A pixel's first thread adds them in order, so that the sum
// repeats. See round.glsl.
#include "shaders/glass/round.glsl"

layout(local_size_x = kTilePaths) in;

shared vec4 results[kTilePaths];

// The radiance, and 1; or -1 if the path starts inside glass; or zeros if it sees none.
vec4 result_of(PathEnd end) {
  vec4 result = vec4(0, 0, 0, end.link >> kStateShift == kSeenFromInside ? -1 : 1);
  uint states = 0u;
  for (;;) {
    result.rgb += end.radiance;
    states |= 1u << (end.link >> kStateShift);
    uint next = end.link & kChainEnd;
    if (next == kChainEnd) break;
    if (next >= kToFork) {
      end = PathEnd(forks[next - kToFork].weight, forks[next - kToFork].link);
    } else {
      end = PathEnd(landings[next].weight, landings[next].link);
    }
  }
  if ((states >> kGivenUp & 1u) != 0u) return vec4(1, 0, 1, 1);
  if ((states >> kNoGlass & 1u) != 0u || isnan(luminance(result.rgb))) return vec4(0);
  return vec4(clamp(result.rgb, 0.0, 1e15), result.a);
}

void main() {
  load_traced_view();
  choose_listed_path(gl_GlobalInvocationID.x);
  uint thread = gl_LocalInvocationIndex;
  results[thread] = result_of(path_ends[gl_GlobalInvocationID.x]);
  barrier();
  if (thread % kPathsAtOnce != 0 || !is_in_picture()) return;

  ivec3 here = chosen_pixel();
  vec4 sum = imageLoad(path_sums, here);
  float squares = imageLoad(path_squares, here).x;
  vec4 added = vec4(0);
  for (int i = 0; i < kPathsAtOnce; ++i) {
    vec4 result = results[thread + i];
    added += abs(result);
    squares += luminance(result.rgb) * luminance(result.rgb);
    if (result.a < 0) sum.a = -abs(sum.a) - 1e-30;
  }
  imageStore(path_sums, here, sum + added * vec4(1, 1, 1, sum.a < 0 ? -1 : 1));
  imageStore(path_squares, here, vec4(squares));
}
