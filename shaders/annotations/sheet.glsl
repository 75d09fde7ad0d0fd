// Reads what the CPU laid out for each camera.
#include "shaders/annotations/samples.glsl"

layout(binding = kSheetUnit) uniform usamplerBuffer sheet;

Page page_at(int camera) {
  uvec4 a = texelFetch(sheet, 2 * camera);
  uvec4 b = texelFetch(sheet, 2 * camera + 1);
  return Page(uintBitsToFloat(a.xy), a.z, a.w, b.x, b.y, vec2(0));
}

Mark mark_at(uint first) {
  uvec4 a = texelFetch(sheet, int(first));
  uvec4 b = texelFetch(sheet, int(first) + 1);
  return Mark(a.x, a.y, a.z, a.w, b.x, b.y, uintBitsToFloat(b.z), b.w);
}

GridRecord grid_at(Page page, uint index) {
  int first = int(page.first_grid + 5u * index);
  vec4 t[4];
  for (int i = 0; i < 4; ++i) t[i] = uintBitsToFloat(texelFetch(sheet, first + i));
  uvec4 last = texelFetch(sheet, first + 4);
  return GridRecord(t[0].xyz, t[0].w, t[1].xyz, t[1].w, t[2].xyz, t[2].w, t[3].xy, t[3].z, t[3].w,
                    last.x, last.y, last.z, 0u);
}
