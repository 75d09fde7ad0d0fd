// Where the hardware rasteriser's hits go.
//! option SEE_THROUGH 1
#include "shaders/geometry/blend_lists.glsl"
#include "shaders/geometry/shapes.glsl"
#include "shaders/geometry/triangle.glsl"
#include "shaders/lighting/ground.glsl"
// Parsing it would be half of what a plain surface's shader takes to build.
#if SEE_THROUGH
#include "shaders/geometry/coverage.glsl"
#endif

layout(location = 0) uniform int layer;
layout(location = 0) out uvec4 surface_texel;

// The discard comes last, since Mesa unrolls no loop that follows one.
void emit(Hit hit, bool found) {
  ivec3 texel = ivec3(gl_FragCoord.xy, layer);
#if ABOVE_GROUND
  found = found && !is_under_mirror(vec2(texel.xy), hit.t);
#endif
#if SEE_THROUGH
  uint flags = instance_at(hit.instance).flags;
  found = found && covers(surface_at(texel.xy, hit), look_at(hit.instance), flags);
  if (PASS == kBlendPass && found && hit.t < view.far && joins_list(texel, hit, flags)) {
    append_blended(texel, hit);
  }
#endif
  if (PASS != kBlendPass && PASS != kShadowPass) surface_texel = pack_hit(hit);
  if (!found) discard;
}
