// Copies layers of a colour texture into read-back memory as "protocol/color_layout.hpp"'s
// YuvPlanes, a word a thread, so that neighbouring threads write neighbouring words.
#include "shaders/gl/bindings.glsl"

layout(local_size_x = 256) in;

layout(binding = kSourceUnit) uniform usampler2DArray source;
layout(std430, binding = kResultStorage) writeonly buffer Result { uint words[]; };
// For each layer: its picture's first word in the result, its first row, its number of rows, and
// where those start in the picture.
layout(std430, binding = kCopyStorage) readonly buffer Copies { uvec4 copies[]; };
// The words in a row of the Y plane, and its rows.
layout(location = 0) uniform uvec2 plane;

vec3 pixel(uint x, uint y, uvec4 copy) {
  uvec2 inside = min(uvec2(x, y), uvec2(uint(textureSize(source, 0).x), copy.z) - 1u);
  ivec3 texel = ivec3(inside.x, copy.y + inside.y, gl_WorkGroupID.z);
  return unpackUnorm4x8(texelFetch(source, texel, 0).x).rgb;
}

void main() {
  uvec4 copy = copies[gl_WorkGroupID.z];
  uint word = gl_WorkGroupID.y * gl_NumWorkGroups.x * 256u + gl_GlobalInvocationID.x;
  uint luma_words = plane.x * ((copy.z + 1u) / 2u * 2u);
  vec4 values = vec4(0.0);
  if (word < luma_words) {
    for (uint i = 0u; i < 4u; ++i) {
      values[i] =
          dot(pixel(word % plane.x * 4u + i, word / plane.x, copy), vec3(0.299, 0.587, 0.114));
    }
    words[copy.x + copy.w * plane.x + word] = packUnorm4x8(values);
    return;
  }

  uint chroma = (word - luma_words) / (luma_words / 4u);
  if (chroma > 1u) return;
  word = (word - luma_words) % (luma_words / 4u);
  uint row_words = plane.x / 2u;
  vec3 weights = chroma == 0u ? vec3(-0.168736, -0.331264, 0.5) : vec3(0.5, -0.418688, -0.081312);
  for (uint i = 0u; i < 4u; ++i) {
    uint x = word % row_words * 8u + 2u * i;
    uint y = word / row_words * 2u;
    vec3 sum = pixel(x, y, copy) + pixel(x + 1u, y, copy) + pixel(x, y + 1u, copy) +
               pixel(x + 1u, y + 1u, copy);
    values[i] = dot(sum, weights) * 0.25 + 128.0 / 255.0;
  }
  uint start = copy.x + plane.x * plane.y / 4u * (4u + chroma);
  words[start + copy.w / 2u * row_words + word] = packUnorm4x8(values);
}
