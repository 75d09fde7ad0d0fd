// Averages gathered light along one axis, within a surface. The filter is a tent that weighs every
// square of the pattern alike.
#include "shaders/effects/lattice/gathered.glsl"
#include "shaders/gl/screen_pass.glsl"

layout(location = 1) uniform ivec2 axis;
layout(location = 2) uniform int period;

UINT_OUTPUT(0, surface_result);
UINT_OUTPUT(1, light_result);

void run(ivec3 here) {
  ivec2 squares = textureSize(first_gathered, 0).xy;
  if (any(greaterThanEqual(here.xy, squares))) return;
  int side = square_side();
  Gathered own = gathered_at(here);
  vec2 pixel = vec2(middle_pixel(here.xy, side));
  vec3 position = point_at(pixel, own.t);
  float width = max(side * pixel_width(pixel, own.t), 1e-18);

  Gathered sum = Gathered(own.t, own.normal, 0.0, 0.0, vec4(0), vec4(0), vec2(0));
  float total = 0;
  for (int i = 1 - period; i < period && own.cell > 0; ++i) {
    // Beyond the picture's edge, the square with the same rays stands in.
    ivec2 at = here.xy + i * axis;
    at += period * (ivec2(lessThan(at, ivec2(0))) - ivec2(greaterThanEqual(at, squares)));
    at = clamp(at, ivec2(0), squares - 1);
    Gathered other = gathered_at(ivec3(at, here.z));
    float weight =
        (period - abs(i)) * likeness(other, middle_pixel(at, side), position, own.normal, width);
    sum.cell += weight * other.cell;
    sum.nearness += weight * other.weights.x * other.nearness;
    sum.diffuse += weight * other.diffuse * vec4(1, 1, 1, other.weights.x);
    sum.specular += weight * other.specular * vec4(1, 1, 1, other.weights.y);
    sum.weights += weight * other.weights;
    total += weight;
  }
  if (total > 0) {
    own = Gathered(own.t, own.normal, sum.cell / total, sum.nearness / sum.weights.x,
                   sum.diffuse / vec4(vec3(total), sum.weights.x),
                   sum.specular / vec4(vec3(total), sum.weights.y), sum.weights / total);
  }
  WRITE(surface_result, pack_gathered_surface(own));
  WRITE(light_result, pack_gathered_light(own));
}
