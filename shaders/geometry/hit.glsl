// What a rasteriser leaves for each sample: one texel of the surface buffer. With BARE, the
// pixels at hand are known to show nothing.
//! option BARE 1
#include "shaders/geometry/views.glsl"
#include "shaders/gl/fetch.glsl"

const uint kNothing = 0xffffffffu;

struct Hit {
  uint instance;  // or kNothing
  uint face;      // in the face table; only for a patterned or blended mesh
  uint normal;    // packed; on the side that the ray sees
  float t;
};

uvec4 pack_hit(Hit hit) {
  return uvec4(hit.instance + 1, hit.face, hit.normal, floatBitsToUint(hit.t));
}

// A texel of zeros is no hit.
Hit unpack_hit(uvec4 texel) { return Hit(texel.x - 1, texel.y, texel.z, uintBitsToFloat(texel.w)); }

// A layer for each camera's first sample, then one for each camera's second, and so on.
FETCHED(surface_buffer, rgba32ui, kSurfaceUnit)

Hit hit_at(ivec3 texel) { return unpack_hit(BARE != 0 ? uvec4(0) : FETCH(surface_buffer, texel)); }
