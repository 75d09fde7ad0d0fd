// Between pixels and points, through any kind of camera.
#include "shaders/geometry/hit.glsl"

vec3 point_at(vec2 pixel, float t) {
  Ray ray = ray_at(pixel);
  return ray.origin + t * ray.direction;
}

bool in_picture(vec2 pixel) {
  return all(greaterThan(pixel, vec2(-0.5))) && all(lessThan(pixel, view.size - 0.5));
}

// The pixel that sees a point in eye space, and the point's t; or a t of -1 if it is behind the
// eye. A lens has only a table of rays, which is searched by so many of Newton's steps from
// `guess`.
vec3 find_pixel(vec3 point, vec2 guess, int steps) {
#if LENS
  vec3 wanted = normalize(point);
  vec3 along;
  for (int i = 0; i < steps; ++i) {
    guess = clamp(guess, vec2(0), view.size - 1);
    along = ray_at(guess).direction;
    vec3 unit = normalize(along);
    mat2x3 slopes = mat2x3(normalize(ray_at(guess + vec2(1, 0)).direction) - unit,
                           normalize(ray_at(guess + vec2(0, 1)).direction) - unit);
    guess += inverse(transpose(slopes) * slopes + mat2(1e-18)) * ((wanted - unit) * slopes);
  }
  // A fisheye's rays have unit length, and other lenses' have unit depth.
  float t = dot(along, along) > 1.001 ? dot(point, view.forward) : length(point);
  return vec3(guess, dot(wanted, along) > 0 ? t : -1);
#else
  vec3 p = project(point, 1);
  return vec3(p.xy / max(p.z, 1e-20), p.z > 0 ? dot(point, view.forward) : -1);
#endif
}

// The width of a pixel at depth t.
float pixel_width(vec2 pixel, float t) {
  return distance(point_at(pixel, t), point_at(pixel + vec2(0, 1), t));
}
