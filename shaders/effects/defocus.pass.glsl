// The radius of each pixel's circle of confusion, in pixels: negative in front of the sharp band.
#include "shaders/effects/common.glsl"
#include "shaders/geometry/hit.glsl"
#include "shaders/gl/screen_pass.glsl"

FLOAT_OUTPUT(0, defocus);

const float kInfinity = 1e30;

float depth_at(ivec3 texel) {
  Hit hit = hit_at(texel);
  return hit.instance == kNothing ? kInfinity : max(hit.t, 1e-20);
}

// The first surface on a spiral out from the middle.
float automatic_focus(int camera) {
  float depth = kInfinity;
  for (int i = 0; i < 24 && depth == kInfinity; ++i) {
    vec2 place = 0.5 + 0.09 * sqrt(float(i)) * vec2(cos(2.39996 * i), sin(2.39996 * i));
    depth = depth_at(ivec3(place * view.size, camera));
  }
  return depth;
}

void run(ivec3 here) {
  float focus = settings.depth_of_field_focus_distance;
  if (focus == 0) focus = automatic_focus(here.z);
  float half_range = settings.depth_of_field_focus_range / 2;
  float t = depth_at(here);
  // A smoothed outline has the nearer surface's light in the pixels beside it.
  if (settings.msaa_samples > 1 || settings.taa_enabled || settings.supersampling_enabled) {
    for (int i = 0; i < 9; ++i) {
      ivec2 at = clamp(here.xy + ivec2(i % 3, i / 3) - 1, ivec2(0), ivec2(view.size) - 1);
      t = min(t, depth_at(ivec3(at, here.z)));
    }
  }
  // A thin lens that is focused on the nearest depth of the band.
  float share = max(1 - clamp(t, focus - half_range, focus + half_range) / t, -1.0);
  WRITE(defocus, vec4(share * settings.depth_of_field_max_radius));
}
