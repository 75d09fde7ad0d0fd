// White balance and grading, on linear colour; and the table, on display values.
#include "shaders/effects/common.glsl"
#include "shaders/lighting/planck.glsl"

layout(binding = kLutUnit) uniform sampler2DArray lut_strip;

// XYZ, with Y = 1, of a black body, moved across the locus toward green.
vec3 white_point(float kelvins, float tint) {
  vec2 uv = planckian_uv(kelvins) + vec2(-0.014, 0.014) * tint;
  return xyz_from_uv(uv);
}

// Von Kries's scaling, in Bradford's cone space.
vec3 white_balance(vec3 c) {
  const mat3 xyz_from_rgb =
      mat3(0.4124, 0.2126, 0.0193, 0.3576, 0.7152, 0.1192, 0.1805, 0.0722, 0.9505);
  const mat3 cones_from_xyz =
      mat3(0.8951, -0.7502, 0.0389, 0.2664, 1.7135, -0.0685, -0.1614, 0.0367, 1.0296);
  const mat3 cones_from_rgb = cones_from_xyz * xyz_from_rgb;
  vec3 light = white_point(settings.white_balance_temperature, settings.white_balance_tint);
  vec3 gain = (cones_from_xyz * white_point(6500, 0)) / (cones_from_xyz * light);
  return max(inverse(cones_from_rgb) * (gain * (cones_from_rgb * c)), 0.0);
}

vec3 saturated(vec3 c, float saturation) {
  return max(mix(vec3(luminance(c)), c, saturation), 0.0);
}

// Each look is a tint for shadows and one for highlights, a saturation, and a contrast about 0.18.
vec3 graded(vec3 c) {
  int look = settings.color_grade_look;
  mat2x4 g = mat2x4(1, 1, 1, 1, 1, 1, 1, 1);
  if (look == kGradeWarm) g = mat2x4(1.08, 0.99, 0.88, 1.05, 1.14, 0.99, 0.78, 1.03);
  if (look == kGradeCool) g = mat2x4(0.85, 1.01, 1.24, 0.95, 0.91, 1.01, 1.14, 1.03);
  if (look == kGradeCinematic) g = mat2x4(0.76, 1.04, 1.2, 1.05, 1.14, 0.98, 0.84, 1.15);
  if (look == kGradeBleach) g = mat2x4(0.97, 1.01, 1.02, 0.4, 1.02, 1, 0.97, 1.35);
  float level = max(luminance(c), 1e-9);
  vec3 tint = mix(g[0].rgb, g[1].rgb, level / (level + 0.18));
  return saturated(c, g[0].w) * tint * pow(level / 0.18, g[1].w - 1);
}

vec3 color_grade(vec3 c, bool has_lut) {
  c = saturated(c, settings.color_grade_saturation);
  return has_lut ? c : mix(c, graded(c), settings.color_grade_strength);
}

// The table is a row of squares, one for each blue, with red to the right and green downward.
vec3 look_up(vec3 shown) {
  float side = textureSize(lut_strip, 0).y;
  vec3 at = clamp(shown, 0.0, 1.0) * (side - 1);
  float blue = min(floor(at.b), side - 2);
  vec3 place = vec3((at.r + 0.5 + blue * side) / (side * side), (at.g + 0.5) / side, 0);
  vec3 found = mix(textureLod(lut_strip, place, 0).rgb,
                   textureLod(lut_strip, place + vec3(1 / side, 0, 0), 0).rgb, at.b - blue);
  return mix(shown, found, settings.color_grade_strength);
}
