// Trilinear, anisotropic filtering over the flat texture memory.
#include "shaders/gl/bindings.glsl"
#include "shaders/materials/records.glsl"

layout(binding = kTexelUnit) uniform sampler2DArray srgb_texels;

const uint kRepeat = 0;
const uint kMirror = 2;

vec4 texel_at(uint index) {
  uint row_mask = (1u << kTexelRowBits) - 1;
  ivec3 place = ivec3(index & row_mask, index >> kTexelRowBits & row_mask, index >> kTexelLayerBits);
  return texelFetch(srgb_texels, place, 0);
}

vec4 bilinear(MaterialRecord record, uvec2 full_size, uint level, vec2 uv, bool nearest) {
  ivec2 size = max(ivec2(full_size >> level), 1);
  if (record.wrap == kMirror) uv = 1 - abs(2 * fract(uv / 2) - 1);
  uv = record.wrap == kRepeat ? fract(uv) : clamp(uv, 0.0, 1.0);
  vec2 at = uv * size - 0.5;
  vec2 f = nearest ? step(0.5, fract(at)) : fract(at);
  ivec2 low = ivec2(floor(at));
  ivec2 high = low + 1;
  if (record.wrap == kRepeat) {
    low = mix(low, size - 1, lessThan(low, ivec2(0)));
    high = mix(high, ivec2(0), greaterThanEqual(high, size));
  }
  low = clamp(low, ivec2(0), size - 1);
  high = clamp(high, ivec2(0), size - 1);
  uint first = record.first_texel + mip_offset(full_size.x, full_size.y, level);
  uint top = first + low.y * size.x;
  uint bottom = first + high.y * size.x;
  return mix(mix(texel_at(top + low.x), texel_at(top + high.x), f.x),
             mix(texel_at(bottom + low.x), texel_at(bottom + high.x), f.x), f.y);
}

// Probes along the footprint's long axis, as in EXT_texture_filter_anisotropic.
vec4 sample_texture(MaterialRecord record, vec2 uv, vec2 uv_dx, vec2 uv_dy, float anisotropy) {
  uvec2 size = uvec2(record.texture_size & 0xffffu, record.texture_size >> 16);
  float across_x = length(uv_dx * size);
  float across_y = length(uv_dy * size);
  vec2 long_axis = across_x > across_y ? uv_dx : uv_dy;
  float longer = max(across_x, across_y);
  float shorter = max(min(across_x, across_y), 1);
  int probes = int(clamp(longer / shorter + 0.75, 1.0, anisotropy));
  float lod = clamp(log2(max(longer / probes, 1)), 0.0, float(findMSB(max(size.x, size.y))));
  uint level = uint(lod);
  float coarser = lod - level;
  bool nearest = record.nearest != 0 && longer <= 1;

  int taps = coarser > 0 ? 2 * probes : probes;
  vec4 sum = vec4(0);
  for (int tap = 0; tap < taps; ++tap) {
    bool second = tap >= probes;
    float along = ((second ? tap - probes : tap) + 0.5) / probes - 0.5;
    sum += (second ? coarser : 1 - coarser) *
           bilinear(record, size, level + uint(second), uv + along * long_axis, nearest);
  }
  return sum / probes;
}
