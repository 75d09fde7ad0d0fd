// At (sqrt(cos), roughness): the parts of the specular lobe's albedo that f0 and f90 multiply, and
// the sheen lobe's albedo.
#include "shaders/gl/bindings.glsl"

layout(binding = kAlbedoUnit) uniform sampler2DArray albedo_table;

vec3 albedos(float cos_v, float roughness) {
  vec2 size = textureSize(albedo_table, 0).xy;
  vec2 place = (vec2(sqrt(cos_v), roughness) * (size - 1) + 0.5) / size;
  return textureLod(albedo_table, vec3(place, 0), 0).xyz;
}
