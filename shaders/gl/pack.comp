// Copies layers of a texture into read-back memory with no gaps between pixels, a word a thread.
//! option THREE_WORDS 1
//! option THREE_BYTES 1
#include "shaders/gl/bindings.glsl"

layout(local_size_x = 256) in;

layout(binding = kSourceUnit) uniform usampler2DArray source;
layout(std430, binding = kResultStorage) writeonly buffer Result { uint words[]; };
// For each layer: its first word in the result, its first row, and its number of rows.
layout(std430, binding = kCopyStorage) readonly buffer Copies { uvec4 copies[]; };

uvec4 pixel(uint index, uvec4 copy) {
  uint width = textureSize(source, 0).x;
  uint row = min(index / width, copy.z - 1);
  return texelFetch(source, ivec3(index % width, copy.y + row, gl_WorkGroupID.z), 0);
}

void main() {
  uvec4 copy = copies[gl_WorkGroupID.z];
  uint pixels = textureSize(source, 0).x * copy.z;
  uint word = gl_WorkGroupID.y * gl_NumWorkGroups.x * 256 + gl_GlobalInvocationID.x;
#if THREE_BYTES
  if (word * 4 >= pixels * 3) return;
  uint index = word * 4 / 3;
  uint skipped_bits = word % 3 * 8;
  uint first = pixel(index, copy).x & 0xffffffu;
  words[copy.x + word] = first >> skipped_bits | pixel(index + 1, copy).x << 24 - skipped_bits;
#elif THREE_WORDS
  if (word < pixels * 3) words[copy.x + word] = pixel(word / 3, copy)[word % 3];
#else
  if (word < pixels) words[copy.x + word] = pixel(word, copy).x;
#endif
}
