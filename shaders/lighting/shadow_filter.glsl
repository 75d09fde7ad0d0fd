// Compares a receiver with the texels of a shadow map, in which depth rises toward the light.
//! option SMOOTH_SHADOWS 1
#include "shaders/lighting/table.glsl"
#include "shaders/geometry/views.glsl"

// Each texel is compared with the receiver's own plane (Isidoro 2006).
struct ShadowPlace {
  vec2 at;      // in texels
  float layer;  // negative where nothing casts
  float depth;  // of the receiver, with a margin
  vec2 slope;   // its change from texel to texel
};

// From the point between 2x2 texels to each, in the order in which they are gathered.
const vec4 kGatherX = vec4(-0.5, 0.5, 0.5, -0.5);
const vec4 kGatherY = vec4(0.5, 0.5, -0.5, -0.5);

// The four texels about one sample of a soft shadow.
struct Blockers {
  vec4 shares;  // the weights of those that are in the way
  vec4 scales;  // the size of the penumbra that each would have
};

int shadow_slot_texel(int slot) { return view.first_shadow_page - kSlotTexels * (slot + 1); }

vec4 gather_weights(vec2 at) {
  vec2 f = fract(at + 0.5);
  return vec4(1 - f.x, f.x, f.x, 1 - f.x) * vec4(f.y, f.y, 1 - f.y, 1 - f.y);
}

vec4 plane_about(ShadowPlace place, vec2 corner) {
  return place.depth + dot(place.slope, corner - place.at) + place.slope.x * kGatherX +
         place.slope.y * kGatherY;
}

// Which of the 2x2 texels about a corner are lit.
vec4 lit_texels(sampler2DArray maps, float side, ShadowPlace place, vec2 corner, float reach) {
  vec4 casters = textureGather(maps, vec3(corner / side, place.layer));
  vec4 receiver = plane_about(place, corner);
  return reach > 0 ? exp(min(receiver - casters, 0.0) / reach) : step(casters, receiver);
}

// Behind a caster the light fades to 1/e in a depth of `reach`, or with 0 at once.
float hard_shadow(sampler2DArray maps, float side, ShadowPlace place, float reach) {
  if (place.layer < 0) return 1.0;
  vec2 c = floor(place.at + 0.5);
#if SMOOTH_SHADOWS
  // A tent spread over two texels. It weighs odd and even texels equally wherever it stands.
  vec2 f = place.at + 0.5 - c;
  vec4 x = vec4((1 - f.x) * (1 - f.x), 2 - f.x * f.x, 1 + f.x * (2 - f.x), f.x * f.x) / 4;
  vec4 y = vec4((1 - f.y) * (1 - f.y), 2 - f.y * f.y, 1 + f.y * (2 - f.y), f.y * f.y) / 4;
  return dot(lit_texels(maps, side, place, c + vec2(-1, -1), reach), x.xyyx * y.yyxx) +
         dot(lit_texels(maps, side, place, c + vec2(1, -1), reach), x.zwwz * y.yyxx) +
         dot(lit_texels(maps, side, place, c + vec2(-1, 1), reach), x.xyyx * y.wwzz) +
         dot(lit_texels(maps, side, place, c + vec2(1, 1), reach), x.zwwz * y.wwzz);
#else
  return dot(lit_texels(maps, side, place, c, reach), gather_weights(place.at));
#endif
}
