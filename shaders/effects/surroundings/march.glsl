// Follows a ray through the picture's depths.
#include "shaders/effects/surroundings/pass.glsl"

struct Marched {
  bool found;
  vec2 pixel;
  float travelled;
};

// How far a point is behind the surface in its pixel, or a negative number if it is not.
float depth_behind(vec3 point, inout vec2 pixel, int camera) {
  vec3 found = find_pixel(point, pixel, 2);
  pixel = found.xy;
  if (!in_picture(pixel) || (found.z < 0 && view.orthographic == 0)) return -1;
  Hit hit = hit_at(ivec3(round(pixel), camera));
  // The surface's own plane, since its depth changes within the pixel.
  float under = dot(point_at(round(pixel), hit.t) - point, unpack_normal(hit.normal));
  return hit.instance == kNothing || under < 0 ? -1.0 : max(found.z - hit.t, 0.0);
}

// Steps are even in the picture. One that ends behind a surface is bisected, to tell whether the
// ray went into that surface, or passed behind its outline.
Marched march(Site site, vec3 direction, float reach, int steps, float thickness, float jitter) {
  vec3 origin = site.position + site.normal * site.pixel_width;
  for (int i = 0; i < 4 && LENS == 0; ++i) {
    float leaving = -dot(view.sides[i].xyz, direction);
    if (leaving > 0) reach = min(reach, dot(view.sides[i], vec4(origin, 1)) / leaving);
  }
  vec3 end = origin + reach * direction;
  float recession = view.orthographic != 0 ? 1.0 : max(length(end) / length(origin), 0.05);

  vec2 pixel = vec2(site.texel.xy);
  float before = 0;
  bool was_behind = false;
  for (int i = 0; i < steps && reach > 0; ++i) {
    float share = (i + jitter) / steps;
    float after = reach * share / mix(recession, 1.0, share);
    float behind = depth_behind(origin + after * direction, pixel, site.texel.z);
    if (behind >= 0 && !was_behind) {
      vec3 bounds = vec3(before, after, behind);
      vec2 inside = pixel;
      for (int halving = 0; halving < 5; ++halving) {
        float middle = (bounds.x + bounds.y) / 2;
        vec2 at = inside;
        float depth = depth_behind(origin + middle * direction, at, site.texel.z);
        bounds = depth < 0 ? vec3(middle, bounds.yz) : vec3(bounds.x, middle, depth);
        if (depth >= 0) inside = at;
      }
      if (bounds.z < thickness + bounds.y - bounds.x) return Marched(true, inside, bounds.y);
    }
    was_behind = behind >= 0;
    before = after;
  }
  return Marched(false, pixel, reach);
}
