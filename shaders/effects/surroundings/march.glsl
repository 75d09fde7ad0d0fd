// Follows a ray through the picture's depths.
#include "shaders/effects/surroundings/depths.glsl"
#include "shaders/effects/surroundings/pass.glsl"
#include "shaders/styles/table.glsl"

struct Marched {
  bool found;
  vec2 pixel;
  float travelled;
};

// Whether a surface that is in sight would cast a shadow along a ray toward the light.
bool blocks_light(Hit hit, vec3 to_light) {
  uint flags = flags_at(hit.instance);
  const uint one_sided = kShownFacesCast | kFrontOnly;
  bool lit_from_behind = dot(unpack_normal(hit.normal), to_light) < 0;
  return (flags & kShadowless) == 0u &&
         !(lit_from_behind && (flags & (one_sided | kSolid)) == one_sided);
}

// How far a point is behind the surface in its pixel, or a negative number if it is not.
float depth_behind(vec3 point, inout vec2 pixel, int camera) {
  vec3 found = find_pixel(point, pixel, 2);
  pixel = found.xy;
  float behind = found.z - surveyed_depth(round(pixel), camera);
  if (!(behind >= 0) || (found.z < 0 && view.orthographic == 0)) return -1;
  Hit hit = hit_at(ivec3(round(pixel), camera));
  // The surface's own plane, since its depth changes within the pixel.
  return dot(point_at(round(pixel), hit.t) - point, unpack_normal(hit.normal)) < 0 ? -1.0 : behind;
}

// Steps are even in the picture. One that ends behind a surface is bisected, to tell whether the
// ray went into that surface, or passed behind its outline. One loop does both, so that rays which
// bisect at different times do not wait for one another.
Marched march(Site site, vec3 direction, float reach, float steps, float thickness, float jitter,
              bool toward_light) {
  vec3 origin = site.position + site.normal * site.pixel_width;
  for (int i = 0; i < 4 && LENS == 0; ++i) {
    float leaving = -dot(view.sides[i].xyz, direction);
    if (leaving > 0) reach = min(reach, dot(view.sides[i], vec4(origin, 1)) / leaving);
  }
  vec3 end = origin + reach * direction;
  float recession = view.orthographic != 0 ? 1.0 : max(length(end) / length(origin), 0.05);

  vec2 pixel = vec2(site.texel.xy);
  // A step's start and end, and how far its end is behind a surface, and in which pixel.
  vec3 bounds = vec3(0);
  vec2 inside = pixel;
  float reached = 0;
  bool was_behind = false;
  int halvings = 0;
  for (float i = 0; (i < steps || halvings > 0) && reach > 0;) {
    float share = (i + jitter) * (1 / steps);
    float along =
        halvings > 0 ? (bounds.x + bounds.y) / 2 : reach * share / mix(recession, 1.0, share);
    float behind = depth_behind(origin + along * direction, pixel, site.texel.z);
    if (behind >= 0) inside = pixel;
    if (halvings == 0) {
      if (behind >= 0 && !was_behind) halvings = 5;
      bounds = vec3(reached, along, behind);
      reached = along;
      was_behind = behind >= 0;
      ++i;
      continue;
    }
    bounds = behind < 0 ? vec3(along, bounds.yz) : vec3(bounds.x, along, behind);
    if (--halvings == 0 && bounds.z < thickness + bounds.y - bounds.x &&
        (!toward_light || blocks_light(hit_at(ivec3(round(inside), site.texel.z)), direction))) {
      return Marched(true, inside, bounds.y);
    }
  }
  return Marched(false, pixel, reach);
}
