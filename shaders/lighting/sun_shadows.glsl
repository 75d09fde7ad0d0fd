// The tiles of the sun, or of another directional light.
//
// For each of a camera's levels the table has a window of tiles: the eye's place in it, in texels,
// and its first page (20 bits), columns and rows (6 bits each). A page's x is its tile's layer plus
// 1, or 0.
#include "shaders/lighting/recipient.glsl"
#include "shaders/lighting/shading.glsl"
#include "shaders/lighting/shadow_filter.glsl"
#include "shaders/lighting/shadow_level.glsl"

layout(binding = kShadowUnit) uniform sampler2DArray shadow_tiles;

// As a slot holds it.
struct SunMap {
  int first_level;
  int last_level;
  int first_page;
  float scale;  // for shadow_level
  vec3 right;
  float top;  // of all casters, toward the light, from the eye
  vec3 down;
  float spread;  // the tangent of the light's angular radius
};

SunMap sun_map_at(int slot) {
  int first = shadow_slot_texel(slot);
  ivec4 a = lighting_words(first);
  vec4 b = lighting_floats(first + 1);
  vec4 c = lighting_floats(first + 2);
  return SunMap(a.x, a.y, a.z, intBitsToFloat(a.w), b.xyz, b.w, c.xyz, c.w);
}

// The recipient among the tiles of one level.
struct SunLevel {
  vec3 p;  // in texels
  vec2 slope;
  uint window;
  int first_page;
  float texels_a_metre;
};

SunLevel sun_level(SunMap map, vec3 to_light, int coarser) {
  int level =
      clamp(shadow_level(recipient.t, map.scale) + coarser, map.first_level, map.last_level);
  uvec4 window = texelFetch(lighting_table, map.first_page + level - map.first_level);
  mat3 axes = mat3(map.right, map.down, to_light);
  vec3 n = lit_normal(to_light) * axes;
  float texels_a_metre = uintBitsToFloat(uint(127 - level) << 23);
  // The step off the surface clears curvature and the difference between levels of detail.
  vec3 p = lit_position(to_light) * axes * texels_a_metre + 0.75 * n + uintBitsToFloat(window.xyz);
  return SunLevel(p, -n.xy / max(n.z, 0.1), window.w, map.first_page, texels_a_metre);
}

// `offset` is in texels, and moves along the recipient's plane.
ShadowPlace sun_place(SunLevel level, vec2 offset) {
  vec2 p = level.p.xy + offset;
  float pitch = shading.shadow_tile_size - 2 * kShadowBorder;
  vec2 tile = floor(p / pitch);
  vec2 tiles = vec2(level.window >> 20 & 63u, level.window >> 26);
  bool inside = all(greaterThanEqual(tile, vec2(0))) && all(lessThan(tile, tiles));
  int page = int(level.window & 0xfffffu) + (inside ? int(tile.y * tiles.x + tile.x) : 0);
  float layer = inside ? float(lighting_words(level.first_page + page).x - 1) : -1.0;
  // A shading normal only approximates the plane, and the more so the steeper it is.
  float margin = 0.25 + 0.3 * (abs(level.slope.x) + abs(level.slope.y));
  return ShadowPlace(p - tile * pitch + kShadowBorder, layer,
                     0.5 + (level.p.z + margin + dot(level.slope, offset)) / kShadowDepthRange,
                     level.slope / kShadowDepthRange);
}

// Of the soft shadow being worked out.
SunLevel narrow_level;
SunLevel wide_level;
float sun_spread;

// Offsets and scales are in texels of the narrow level.
Blockers sun_blockers(vec2 offset) {
  SunLevel level = narrow_level;
  if (dot(offset, offset) > kNarrowPenumbra * kNarrowPenumbra) level = wide_level;
  float ratio = level.texels_a_metre / narrow_level.texels_a_metre;
  ShadowPlace place = sun_place(level, offset * ratio);
  if (place.layer < 0) return Blockers(vec4(0), vec4(0));
  vec2 corner = floor(place.at + 0.5);
  vec4 casters = textureGather(shadow_tiles, vec3(corner / shading.shadow_tile_size, place.layer));
  vec4 heights = (casters - 0.5) * kShadowDepthRange - level.p.z;
  // The plane is less sure far from the recipient, and what lies downhill of that shades nothing.
  vec4 plane = plane_about(place, corner) + 0.1 * ratio * length(offset) / kShadowDepthRange;
  vec4 blocked = (1 - step(casters, plane)) * step(-1.5 * length(level.slope), heights);
  return Blockers(blocked * gather_weights(place.at), heights * (sun_spread / ratio));
}
