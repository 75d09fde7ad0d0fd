// Trilinear, anisotropic filtering over the flat texture memory.
#include "shaders/gl/fetch.glsl"
#include "shaders/materials/records.glsl"

FETCHED(texels, r32ui, kTexelUnit)

// The power 2.4 is a square times a cubic in the square root, within 0.06%.
vec3 srgb_to_linear(vec3 c) {
  vec3 y = (c + 0.055) * (1 / 1.055);
  vec3 root = sqrt(y);
  vec3 curve = y * y * (0.05300601 + root * (1.1910131 + root * (-0.34981696 + root * 0.10579785)));
  return mix(curve, c * (1 / 12.92), lessThanEqual(c, vec3(0.04045)));
}

vec4 texel_at(uint index, MapRecord map) {
  uint row_mask = (1u << kTexelRowBits) - 1;
  ivec3 place =
      ivec3(index & row_mask, index >> kTexelRowBits & row_mask, index >> kTexelLayerBits);
  uint word = FETCH(texels, place).x;
#if defined(ONLY_ALPHA) && !MSDF
  // Coverage reads one linear channel of each map, so only that one is filtered.
  uint channel = map.slot == kBaseColorSlot ? 3u : map.flags >> kChannelShift & 3u;
  return vec4(bitfieldExtract(word, 8 * int(channel), 8) / 255.0);
#else
  vec4 texel = unpackUnorm4x8(word);
  return vec4((map.flags & kSrgb) != 0 ? srgb_to_linear(texel.rgb) : texel.rgb, texel.a);
#endif
}

vec4 bilinear(MapRecord map, uvec2 full_size, uint level, vec2 uv, bool nearest) {
  ivec2 size = max(ivec2(full_size >> level), 1);
  uvec2 wrap = uvec2(map.flags, map.flags >> 2) & 3u;
  bvec2 repeats = equal(wrap, uvec2(0));
  uv = mix(uv, 1 - abs(2 * fract(uv / 2) - 1), equal(wrap, uvec2(2)));
  vec2 at = mix(clamp(uv, 0.0, 1.0), fract(uv), repeats) * size - 0.5;
  vec2 f = nearest ? step(0.5, fract(at)) : fract(at);
  ivec2 low = ivec2(floor(at));
  ivec2 high = low + 1;
  low = mix(low, ivec2(repeats) * (size - 1), lessThan(low, ivec2(0)));
  high = mix(high, ivec2(not(repeats)) * (size - 1), greaterThanEqual(high, size));
  uint first = map.first_texel + mip_offset(full_size.x, full_size.y, level);
  uint top = first + low.y * size.x;
  uint bottom = first + high.y * size.x;
  return mix(mix(texel_at(top + low.x, map), texel_at(top + high.x, map), f.x),
             mix(texel_at(bottom + low.x, map), texel_at(bottom + high.x, map), f.x), f.y);
}

uvec2 size_of(MapRecord map) { return uvec2(map.size & 0xffffu, map.size >> 16); }

// Probes along the footprint's long axis, as in EXT_texture_filter_anisotropic.
vec4 sample_texture(MapRecord map, vec2 uv, mat2 uv_steps, float anisotropy) {
  uvec2 size = size_of(map);
  if ((map.flags & kNoMipmaps) != 0) uv_steps = mat2(0);
  if ((map.flags & kIsotropic) != 0) anisotropy = 1;
  float across_x = length(uv_steps[0] * size);
  float across_y = length(uv_steps[1] * size);
  vec2 long_axis = across_x > across_y ? uv_steps[0] : uv_steps[1];
  float longer = max(across_x, across_y);
  float shorter = max(min(across_x, across_y), 1);
  int probes = int(clamp(longer / shorter + 0.75, 1.0, anisotropy));
  float lod = clamp(log2(max(longer / probes, 1)), 0.0, float(findMSB(max(size.x, size.y))));
  uint level = uint(lod);
  float coarser = lod - level;
  bool nearest = (map.flags & kNearest) != 0 && longer <= 1;

  int taps = coarser > 0 ? 2 * probes : probes;
  vec4 sum = vec4(0);
  int tap = 0;
  do {
    bool second = tap >= probes;
    float along = ((second ? tap - probes : tap) + 0.5) / probes - 0.5;
    sum += (second ? coarser : 1 - coarser) *
           bilinear(map, size, level + uint(second), uv + along * long_axis, nearest);
  } while (++tap < taps);
  return sum / probes;
}
