// Stylised looks, which give display values. `level` is the luminance before the tone curve.
#include "shaders/effects/camera_character.glsl"

vec3 night_vision(vec3 shown, float level, vec2 pixel, uint moment) {
  float lit = sqrt(1 - exp(-level * settings.night_vision_gain));
  lit += (0.03 + 0.07 * lit) * grain(pixel, ~moment + uint(settings.night_vision_seed));
  lit = clamp(lit, 0.0, 1.0);
  // The phosphor whitens as it saturates.
  vec3 phosphor = lit * mix(vec3(0.1, 1, 0.15), vec3(0.7, 1, 0.65), lit * lit * lit);
  return mix(shown, phosphor, settings.night_vision_strength);
}

// Black, violet, red, orange, yellow and white, as iron glows.
vec3 thermal(vec3 shown, float level) {
  float heat = 1 - exp(-1.5 * level * settings.thermal_gain);
  vec3 iron = vec3(smoothstep(-0.1, 0.6, heat), smoothstep(0.35, 0.95, heat),
                   0.6 * max(sin(kPi * min(heat / 0.6, 1.0)), 0.0) + smoothstep(0.75, 1.05, heat));
  return mix(shown, iron, settings.thermal_strength);
}

vec3 posterize(vec3 shown) {
  float steps = settings.posterize_levels - 1;
  return round(clamp(shown, 0.0, 1.0) * steps) / steps;
}

// A pitch of whole pixels cannot beat against them.
float scanlines(float row) {
  float pitch = max(round(picture_size().y / settings.scanlines_frequency), 2.0);
  return 1 - settings.scanlines_strength * (0.5 - 0.5 * cos(2 * kPi * fract(row / pitch)));
}
