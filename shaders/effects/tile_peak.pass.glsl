// Of each square tile's texels, the one that reaches farthest.
//! option VECTORS 1
#include "shaders/effects/bindings.glsl"
#include "shaders/gl/screen_pass.glsl"

layout(binding = kFirstInputUnit) uniform sampler2DArray source;
// A texel of the result covers a window of the source: its stride, first offset and side.
layout(location = 1) uniform ivec3 window;

FLOAT_OUTPUT(0, peak);

// A vector by its length, or a circle of confusion by how far in front it is.
float reach(vec2 texel) { return VECTORS != 0 ? dot(texel, texel) : -texel.x; }

void run(ivec3 here) {
  ivec2 first = here.xy * window.x + window.y;
  ivec2 end = min(first + window.z, textureSize(source, 0).xy);
  vec2 best = vec2(0);
  for (int y = max(first.y, 0); y < end.y; ++y) {
    for (int x = max(first.x, 0); x < end.x; ++x) {
      vec2 texel = texelFetch(source, ivec3(x, y, here.z), 0).xy;
      if (reach(texel) > reach(best)) best = texel;
    }
  }
  WRITE(peak, vec4(best, 0, 0));
}
