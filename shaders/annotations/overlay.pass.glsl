// Draws over a finished picture. A pixel that nothing covers keeps its bytes.
//! option EXACT 1
//! option GRIDS 1
//! option OUTLINE 1
//! option MARKS 1
#include "shaders/annotations/exact.glsl"
#include "shaders/annotations/grid.glsl"
#include "shaders/annotations/marks.glsl"
#include "shaders/annotations/outline.glsl"
#include "shaders/gl/screen_pass.glsl"

layout(binding = kSourceUnit) uniform sampler2DArray source;

FLOAT_OUTPUT(0, color);

void run(ivec3 here) {
  vec4 shown = texelFetch(source, here, 0);
  vec4 top = vec4(0);
#if EXACT
  top = exact_layer(here);
#endif
#if GRIDS || MARKS
  Page page = page_at(here.z);
#endif
#if GRIDS
  for (uint i = 0u; i < page.grid_count; ++i) {
    top = over(grid_layer(grid_at(page, i), here, page.center, shown), top);
  }
#endif
#if OUTLINE
  top = over(outline_layer(here), top);
#endif
#if MARKS
  top = over(marks_layer(here, page), top);
#endif
  vec4 sum = over(top, layer_of(shown, 1));
  // Devices differ in how they would round.
  WRITE(color, top.a > 0 ? round(vec4(sum.rgb / sum.a, sum.a) * 255) / 255 : shown);
}
