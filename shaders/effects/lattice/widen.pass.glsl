// Blurs diffuse light by the angle between two rays, at the distance of what they meet. That hides
// the separate image which each direction would give of a window or a patch of sunlight.
#include "shaders/effects/lattice/gathered.glsl"
#include "shaders/gl/screen_pass.glsl"

UINT_OUTPUT(0, light_result);

const int kTaps = 16;
const float kAngle = 0.3;

void run(ivec3 here) {
  ivec2 squares = textureSize(first_gathered, 0).xy;
  if (any(greaterThanEqual(here.xy, squares))) return;
  int side = square_side();
  Gathered own = gathered_at(here);
  vec2 pixel = vec2(middle_pixel(here.xy, side));
  vec3 position = point_at(pixel, own.t);
  float width = max(pixel_width(pixel, own.t), 1e-18);
  float radius = min(kAngle / max(own.nearness, 1e-6), 0.15 * view.size.y);
  // The disc lies on the surface.
  vec3 to_eye = normalize(ray_at(pixel).direction);
  vec2 slope = own.normal * mat2x3(normalize(view.ray_x), normalize(view.ray_y));
  slope /= sqrt(1 + abs(dot(own.normal, to_eye)));

  vec4 sum = own.diffuse;
  float total = 1;
  for (int i = 0; i < kTaps && own.cell > 0; ++i) {
    // Opposite pairs leave a gradient as it is.
    float away = radius * (i / 2 + 1.0) / (kTaps / 2);
    vec2 way = vec2(cos(1.19998 * (i / 2)), sin(1.19998 * (i / 2))) * (1 - 2 * (i & 1));
    way -= slope * min(dot(way, slope), 1.0);
    ivec2 at = clamp(here.xy + ivec2(round(way * away / side)), ivec2(0), squares - 1);
    Gathered other = gathered_at(ivec3(at, here.z));
    float weight = likeness(other, middle_pixel(at, side), position, own.normal,
                            width * (side + 0.05 * away)) *
                   smoothstep(0.9, 1.0, dot(own.normal, other.normal)) *
                   clamp(2 - 2 * away * other.nearness / kAngle, 0.0, 1.0);
    sum += weight * other.diffuse;
    total += weight;
  }
  own.diffuse = sum / total;
  WRITE(light_result, pack_gathered_light(own));
}
