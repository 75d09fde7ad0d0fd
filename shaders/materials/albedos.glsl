// At (sqrt(cos), roughness): the parts of the specular lobe's albedo that f0 and f90 multiply, and
// the sheen lobe's albedo.
#include "shaders/gl/bindings.glsl"

#if COMPUTE_STAGE

layout(binding = kAlbedoUnit) uniform sampler2DArray albedo_table;

vec3 albedos(float cos_v, float roughness) {
  vec2 size = textureSize(albedo_table, 0).xy;
  vec2 place = (vec2(sqrt(cos_v), roughness) * (size - 1) + 0.5) / size;
  return textureLod(albedo_table, vec3(place, 0), 0).xyz;
}

#else

// llvmpipe fetches one wide texel far sooner than it filters four. So each cell of the table has a
// texel with its four corners for the specular lobe, and another for sheen.
layout(binding = kAlbedoUnit) uniform usamplerBuffer albedo_table;

// Along each side: one less than `kAlbedoSide`.
const float kAlbedoCells = 31;

vec2 within_albedo_cell(int texel, vec2 f) {
  uvec4 corners = texelFetch(albedo_table, texel);
  vec4 weights = vec4(1 - f.x, f.x, 1 - f.x, f.x) * vec4(1 - f.y, 1 - f.y, f.y, f.y);
  return weights * mat2x4(ivec4(corners & 0xffffu), ivec4(corners >> 16)) * (1.0 / 65535);
}

vec3 albedos(float cos_v, float roughness) {
  vec2 place = clamp(vec2(sqrt(cos_v), roughness), 0.0, 1.0) * kAlbedoCells;
  vec2 cell = min(floor(place), kAlbedoCells - 1);
  int first = 2 * int(cell.y * kAlbedoCells + cell.x);
  return vec3(within_albedo_cell(first, place - cell),
              within_albedo_cell(first + 1, place - cell).x);
}

#endif
