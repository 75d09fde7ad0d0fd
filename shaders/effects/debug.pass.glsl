// Replaces the picture with what `debug.view` names, as display values.
#include "shaders/effects/bright_part.glsl"
#include "shaders/effects/depth_scale.glsl"
#include "shaders/effects/picture.glsl"
#include "shaders/effects/surroundings/lookup.glsl"
#include "shaders/geometry/tables.glsl"
#include "shaders/gl/screen_pass.glsl"

layout(binding = kFirstInputUnit) uniform sampler2DArray depth_span;

FLOAT_OUTPUT(0, shown);

// Red at 0, green at a third, and blue at two thirds.
vec3 hue(float turns) { return 0.5 + 0.5 * cos(2 * kPi * (turns - vec3(0, 1, 2) / 3)); }

vec3 depth_color(float t, int camera) {
  vec2 span = texelFetch(depth_span, ivec3(0, 0, camera), 0).xy;
  float width = max(span.y - span.x, 1e-3 * (view.orthographic != 0 ? abs(span.x) + 1e-9 : 1.0));
  float share = clamp(0.5 + (on_depth_scale(t) - (span.x + span.y) / 2) / width, 0.0, 1.0);
  vec3 color = hue(0.68 * share);
  return color / brightest(color) * (1 - 0.4 * share * share);
}

// Neighbouring ids are a golden angle apart in hue.
vec3 id_color(uint id) {
  vec3 noise = random3(uvec3(id, 0, 0));
  vec3 color = hue(float(id * 2654435769u >> 8) / 16777216.0);
  return mix(vec3(1), color / brightest(color), 0.55 + 0.45 * noise.x) * (0.65 + 0.35 * noise.y);
}

void run(ivec3 here) {
  int wanted = settings.debug_view;
  Hit hit = hit_at(here);
  vec4 c = texelFetch(picture, here, 0);
  bool occlusion = wanted == kDebugViewAmbientOcclusion || wanted == kDebugViewAmbientOcclusionRaw;
  vec3 color = vec3(occlusion ? 1 : 0);
  if (wanted == kDebugViewBloomSource) {
    color = sqrt(bright_part(c.rgb, settings.bloom_threshold, settings.bloom_knee,
                             settings.bloom_source_clamp));
  } else if (wanted >= kDebugViewFogTransmittance && wanted <= kDebugViewFogScattering) {
    color = c.rgb;
  } else if (hit.instance != kNothing) {
    if (wanted == kDebugViewDepth) color = depth_color(hit.t, here.z);
    if (wanted == kDebugViewId) color = id_color(look_at(hit.instance).id);
    if (wanted == kDebugViewNormal) color = 0.5 + 0.5 * unpack_normal(hit.normal);
#if SURROUNDINGS
    Surroundings s = find_surroundings(vec2(here.xy), here.z, hit.t, unpack_normal(hit.normal),
                                       view.size, false);
    if (wanted == kDebugViewIndirectLight) color = sqrt(max(s.bounce, 0.0));
    if (occlusion) color = vec3(s.unoccluded * s.open);
#endif
  }
  bool clear = settings.background_mode == kBackgroundModeTransparent && hit.instance == kNothing;
  WRITE(shown, clear ? vec4(0) : vec4(color, 1));
}
