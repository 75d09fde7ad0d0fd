#include "shaders/effects/common.glsl"

// What exceeds a threshold, with a quadratic knee around it. Hue is kept.
vec3 bright_part(vec3 c, float threshold, float knee, float most) {
  float level = brightest(c);
  float held = min(level, most);
  float soft = clamp(held - threshold + knee, 0.0, 2 * knee);
  float part = max(soft * soft / (4 * knee + 1e-9), held - threshold);
  return c * (clamp(part, 0.0, held) / max(level, 1e-9));
}
