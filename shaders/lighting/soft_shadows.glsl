// A penumbra as wide as its casters are far (Fernando 2005): one set of samples finds them, and
// another averages over the source as they scale it.
#include "shaders/lighting/lamp_shadows.glsl"
#include "shaders/lighting/sun_shadows.glsl"

const float kGoldenShare = 0.61803399;

Blockers blockers_at(bool lamp, vec2 offset) {
  if (lamp) return lamp_blockers(offset);
  return sun_blockers(offset);
}

vec2 on_circle(float turns) { return vec2(cos(2 * kPi * turns), sin(2 * kPi * turns)); }

// `finest` is the scale that spans a texel. The pattern differs from pixel to pixel, since steps
// would show more than grain does.
float soft_shadow(bool lamp, bool square, float finest, float widest) {
  vec2 pixel = round(recipient.pixel) + vec2(0, view.top_row);
  vec2 noise = fract(pixel * mat2(0.75487767, 0.56984029, 0.41421356, 0.73205081));
  int count = shading.shadow_samples;

  // The wider the search, the more it crowds toward the middle, where near casters lie. Each caster
  // counts by the share of the source that it hides.
  float searched = square ? 1.3 * widest : widest;
  float crowding = clamp(0.25 * log2(searched / finest) - 0.25, 0.5, 1.75);
  vec2 found = vec2(0);
  float covered = 0;
  for (int i = 0; i < count; ++i) {
    float share = (i + 1e-6) / (count - 1);
    float radius = searched * pow(share, crowding);
    Blockers near = blockers_at(lamp, radius * on_circle(i * kGoldenShare + noise.x));
    vec4 scales = clamp(near.scales, finest, widest);
    vec4 outside = radius * radius / (scales * scales);
    vec4 hidden = near.shares * (outside + finest * finest / (scales * scales)) /
                  ((1 + outside * outside) * (share + 1.0 / count));
    found += vec2(dot(hidden, scales), dot(hidden, vec4(1)));
    covered += dot(near.shares, vec4(1));
  }
  if (!(found.y > 0)) return 1.0;
  if (covered > count - 0.01) return 0.0;

  float scale = found.x / found.y;
  vec2 sum = vec2(0);
  for (int i = 0; i < 2 * count; ++i) {
    vec2 place = vec2((i + noise.y) / (2 * count), fract(i * kGoldenShare + noise.x));
    vec2 point = square ? 2 * place - 1 : sqrt(place.x) * on_circle(place.y);
    float weight = lamp ? source_weight(point) : 1.0;
    sum += weight * vec2(dot(blockers_at(lamp, scale * point).shares, vec4(1)), 1);
  }
  return clamp(1 - sum.x / sum.y, 0.0, 1.0);
}
