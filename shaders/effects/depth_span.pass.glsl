// One texel for each camera: the depths that the two ends of a heat map stand for. They lie two
// deviations from the mean, so that a floor out to the horizon does not take all the colours.
#include "shaders/effects/depth_scale.glsl"
#include "shaders/gl/screen_pass.glsl"

FLOAT_OUTPUT(0, span);

void run(ivec3 here) {
  const int side = 40;
  vec2 range = vec2(3e38, -3e38);
  // Welford's count, mean and sum of squares.
  vec3 sums = vec3(0);
  for (int i = 0; i < side * side; ++i) {
    Hit hit = hit_at(ivec3((vec2(i % side, i / side) + 0.5) / side * view.size, here.z));
    if (hit.instance == kNothing) continue;
    float depth = on_depth_scale(hit.t);
    range = vec2(min(range.x, depth), max(range.y, depth));
    float change = depth - sums.y;
    sums.x += 1;
    sums.y += change / sums.x;
    sums.z += change * (depth - sums.y);
  }
  float spread = 2 * sqrt(max(sums.z, 0.0) / max(sums.x, 1.0));
  range = vec2(max(range.x, sums.y - spread), min(range.y, sums.y + spread));
  WRITE(span, vec4(sums.x > 0 ? range : vec2(0), 0, 0));
}
