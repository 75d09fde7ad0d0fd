// Reads the lighting table, which records.glsl lays out.
#include "shaders/gl/bindings.glsl"
#include "shaders/lighting/records.glsl"

layout(binding = kLightingUnit) uniform usamplerBuffer lighting_table;

ivec4 lighting_words(int texel) { return ivec4(texelFetch(lighting_table, texel)); }

vec4 lighting_floats(int texel) { return uintBitsToFloat(texelFetch(lighting_table, texel)); }

// The number of the first record whose first word is at least `key`, from `low` to `high`.
int first_record_from(int key, int first_texel, int texels, int low, int high) {
  while (low < high) {
    int middle = (low + high) / 2;
    if (lighting_words(first_texel + middle * texels).x < key) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

// Fields that a shader does not use are never fetched.
LightRecord light_at(int number) {
  int first = kLightingHeaderTexels + number * kLightTexels;
  uvec4 a = texelFetch(lighting_table, first);
  vec4 b = lighting_floats(first + 1);
  vec4 c = lighting_floats(first + 2);
  ivec4 d = lighting_words(first + 3);
  vec4 e = lighting_floats(first + 4);
  vec4 f = lighting_floats(first + 5);
  uvec4 h = texelFetch(lighting_table, first + 7);
  return LightRecord(uintBitsToFloat(a.xyz), a.w, b.xyz, b.w, c.xyz, c.w, intBitsToFloat(d.xyz),
                     d.w, e.xy, e.zw, f.xy, f.zw, lighting_floats(first + 6).xyz, 0.0, h.x, h.y,
                     uintBitsToFloat(h.zw));
}
