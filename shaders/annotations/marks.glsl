// Labels and legends: the glyphs and rectangles that the CPU listed for the pixel's tile.
#include "shaders/annotations/sheet.glsl"

// Each list runs from front to back.
layout(binding = kTileListUnit) uniform usamplerBuffer tile_lists;
// A word for each pixel of a glyph: a byte of ink, then one of halo.
layout(binding = kGlyphUnit) uniform usamplerBuffer glyph_atlas;

vec2 mark_cover(Mark mark, ivec2 pixel) {
  int corner = int(mark.corner);
  ivec2 at = pixel - ivec2(bitfieldExtract(corner, 0, 16), bitfieldExtract(corner, 16, 16));
  ivec2 size = ivec2(mark.size & 0xffffu, mark.size >> 16);
  if (any(lessThan(at, ivec2(0))) || any(greaterThanEqual(at, size))) return vec2(0);
  if (mark.glyph == kNoGlyph) return vec2(1, 0);
  return unpackUnorm4x8(texelFetch(glyph_atlas, int(mark.glyph) + at.y * size.x + at.x).x).xy;
}

vec4 group_layer(Mark mark, vec2 cover) {
  vec4 ink = unpackUnorm4x8(mark.color);
  vec4 halo = layer_of(unpackUnorm4x8(mark.halo_color), cover.y);
  return ink.a * over(layer_of(vec4(ink.rgb, 1), min(cover.x, 1.0)), halo);
}

// `hit` is what the picture shows there.
vec4 marks_layer(ivec3 here, Hit hit, Page page) {
  uvec2 tile = uvec2(here.xy / kMarkTile);
  int list = int(page.first_tile + tile.y * page.tile_columns + tile.x);
  int end = int(texelFetch(tile_lists, list + 1).x);
  uint id = hit.instance != kNothing ? look_at(hit.instance).id : 0u;

  vec4 sum = vec4(0);
  Mark last = Mark(0u, 0u, 0u, 0u, 0u, 0u, 0.0, 0u);
  vec2 cover = vec2(0);
  for (int entry = int(texelFetch(tile_lists, list).x); entry < end; ++entry) {
    Mark mark = mark_at(texelFetch(tile_lists, entry).x);
    if (mark.group != last.group) {
      sum = over(sum, group_layer(last, cover));
      cover = vec2(0);
    }
    last = mark;
    bool hidden = id != 0u && id != mark.carrier && hit.t < mark.depth;
    vec2 own = hidden ? vec2(0) : mark_cover(mark, here.xy);
    cover = vec2(cover.x + own.x, max(cover.y, own.y));
  }
  return over(sum, group_layer(last, cover));
}
