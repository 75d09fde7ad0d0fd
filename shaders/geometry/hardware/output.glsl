// Where the hardware rasteriser's hits go.
//! option SEE_THROUGH 1
#include "shaders/geometry/blend_lists.glsl"
#include "shaders/geometry/coverage.glsl"
#include "shaders/lighting/ground.glsl"

layout(location = 0) uniform int layer;
layout(location = 0) out uvec4 surface_texel;

void emit(Hit hit) {
  ivec3 texel = ivec3(gl_FragCoord.xy, layer);
  uint flags = instance_at(hit.instance).flags;
#if ABOVE_GROUND
  if (is_under_mirror(vec2(texel.xy), hit.t)) discard;
#endif
#if SEE_THROUGH
  if (!covers(surface_at(texel.xy, hit), look_at(hit.instance), flags)) discard;
#endif
  if (PASS == kBlendPass) {
    if (hit.t < view.far && joins_list(texel, hit, flags)) append_blended(texel, hit);
  } else if (PASS != kShadowPass) {
    surface_texel = pack_hit(hit);
  }
}
