#include "shaders/effects/chart.glsl"
#include "shaders/effects/picture.glsl"
#include "shaders/gl/screen_pass.glsl"

FLOAT_OUTPUT(0, chart);

void run(ivec3 here) {
  vec2 at = place_of(vec2(here.xy)) * vec2(kChartColumns, kChartRows);
  bool inside = all(lessThan(abs(fract(at) - 0.5), vec2(kChartPatchShare / 2)));
  vec3 radiance = inside ? chart_radiance(int(at.x), int(at.y)) : vec3(0);
  WRITE(chart, vec4(min(radiance * settings.tone_exposure, kMostRadiance), 1));
}
