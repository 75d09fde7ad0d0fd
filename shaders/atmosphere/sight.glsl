// A ray as the air and water meet it: in eye space, and measured in metres.
#include "shaders/geometry/views.glsl"

struct Sight {
  vec3 origin;
  vec3 direction;
  float metres_a_t;
};

Sight sight_at(vec2 pixel) {
  Ray ray = ray_at(pixel);
  float metres = length(ray.direction);
  // A lens has no ray outside its image.
  return metres > 0 ? Sight(ray.origin, ray.direction / metres, metres)
                    : Sight(ray.origin, view.forward, 1.0);
}

float height_above(vec3 position, float height) {
  return (view.cell.z - height) + (view.offset.z + position.z);
}

// Where a point lies in a pattern that repeats across the world, in periods. It is as precise far
// from the origin as near it.
vec2 place_in_pattern(vec2 position, float periods_a_metre) {
  return vec2(fract(dvec2(view.cell.xy) * double(periods_a_metre))) +
         (view.offset.xy + position) * periods_a_metre;
}
