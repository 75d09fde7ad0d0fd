// How much of the sun reaches a point.
//! option SMOOTH_SHADOWS 1
#include "shaders/lighting/shading.glsl"
#include "shaders/lighting/shadow_level.glsl"

layout(binding = kShadowUnit) uniform sampler2DArray shadow_tiles;
// For each of a camera's levels, a window of tiles: the eye's place in it, in texels, and its first
// page (20 bits), columns and rows (6 bits each). A page's x is its tile's layer plus 1, or 0.
layout(binding = kShadowPageUnit) uniform usamplerBuffer shadow_pages;

// The weighted share of 2x2 texels that are lit. `corner` is the point between them, `plane` the
// receiver's depth there, and `slope` its change from texel to texel.
float lit_share(vec3 corner, float plane, vec2 slope, float reach, vec2 weights_x, vec2 weights_y) {
  vec4 casters = textureGather(shadow_tiles, vec3(corner.xy / shading.shadow_tile_size, corner.z));
  vec4 receiver =
      plane + slope.x * vec4(-0.5, 0.5, 0.5, -0.5) + slope.y * vec4(0.5, 0.5, -0.5, -0.5);
  vec4 lit = reach > 0 ? exp(min(receiver - casters, 0.0) / reach) : step(casters, receiver);
  return dot(lit, weights_x.xyyx * weights_y.yyxx);
}

// Behind a caster the light fades to 1/e in `reach` metres, or with 0 at once.
float sunlight(float t, vec3 position, vec3 normal, float reach) {
  int level = clamp(shadow_level(t), view.first_shadow_level, view.last_shadow_level);
  uvec4 window = texelFetch(shadow_pages, view.first_shadow_page + level - view.first_shadow_level);
  mat3 sun_axes = mat3(shading.sun_right, shading.sun_down, shading.to_sun);
  vec3 n = normal * sun_axes;
  // In texels. The step off the surface clears curvature and the difference between levels of
  // detail; slope is dealt with below.
  float texels_a_metre = uintBitsToFloat(uint(127 - level) << 23);
  vec3 p = position * sun_axes * texels_a_metre + 0.75 * n + uintBitsToFloat(window.xyz);

  float pitch = shading.shadow_tile_size - 2 * kShadowBorder;
  vec2 tile = floor(p.xy / pitch);
  vec2 tiles = vec2(window.w >> 20 & 63u, window.w >> 26);
  bool inside = all(greaterThanEqual(tile, vec2(0))) && all(lessThan(tile, tiles));
  int page = int(window.w & 0xfffffu) + (inside ? int(tile.y * tiles.x + tile.x) : 0);
  uint layer = texelFetch(shadow_pages, view.first_shadow_page + page).x;
  if (!inside || layer == 0) return 1;

  vec2 at = p.xy - tile * pitch + kShadowBorder;
  vec2 corner = floor(at + 0.5);
  vec2 f = at + 0.5 - corner;
  // Each texel is compared with the receiver's own plane (Isidoro 2006). A shading normal only
  // approximates that plane, and the more so the steeper it is, hence the margin.
  vec2 slope = -n.xy / max(n.z, 0.1);
  float margin = 0.25 + 0.3 * (abs(slope.x) + abs(slope.y));
  float plane = 0.5 + (p.z + margin + dot(slope, corner - at)) / kShadowDepthRange;
  slope /= kShadowDepthRange;
  reach = reach > 0 ? reach * texels_a_metre / kShadowDepthRange : 0;
  vec3 c = vec3(corner, layer - 1);
#if SMOOTH_SHADOWS
  // A tent spread over two texels. It weighs odd and even texels equally wherever it stands.
  vec4 x = vec4((1 - f.x) * (1 - f.x), 2 - f.x * f.x, 1 + f.x * (2 - f.x), f.x * f.x) / 4;
  vec4 y = vec4((1 - f.y) * (1 - f.y), 2 - f.y * f.y, 1 + f.y * (2 - f.y), f.y * f.y) / 4;
  return lit_share(c + vec3(-1, -1, 0), plane - slope.x - slope.y, slope, reach, x.xy, y.xy) +
         lit_share(c + vec3(1, -1, 0), plane + slope.x - slope.y, slope, reach, x.zw, y.xy) +
         lit_share(c + vec3(-1, 1, 0), plane - slope.x + slope.y, slope, reach, x.xy, y.zw) +
         lit_share(c + vec3(1, 1, 0), plane + slope.x + slope.y, slope, reach, x.zw, y.zw);
#else
  return lit_share(c, plane, slope, reach, vec2(1 - f.x, f.x), vec2(1 - f.y, f.y));
#endif
}

float sunlight(float t, vec3 position, vec3 normal) { return sunlight(t, position, normal, 0.0); }
