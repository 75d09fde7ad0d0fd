// The surface that is being lit, as shadows, projectors and reflections know it.
#include "shaders/effects/projection.glsl"
#include "shaders/materials/material.glsl"

struct Recipient {
  vec3 position;
  vec3 normal;  // without its map
  vec2 pixel;
  float t;
  float width;  // of a pixel there, across its ray
  // A billboard casts its shadow facing the light, and steps this far toward that, out of it.
  float lift;
  // A thin wall takes light from either side, and other bodies may let it in a little way.
  bool is_thin;
  float scatter_depth;
};

Recipient recipient = Recipient(vec3(0), vec3(0, 0, 1), vec2(0), 0.0, 0.0, 0.0, false, 0.0);

void receive_light(Surface surface, MaterialPoint point) {
  recipient = Recipient(surface.position, surface.normal, surface.pixel, surface.hit.t,
                        pixel_width(surface.pixel, surface.hit.t), 0.0,
                        SCATTERING != 0 && (point.values.flags & kLitFromBehind) != 0,
                        SCATTERING != 0 ? point.values.scatter_depth : 0.0);
#if BILLBOARDS
  Instance instance = instance_at(surface.hit.instance);
  if ((instance.flags >> kBillboardShift & 3u) != 0) recipient.lift = 2 * instance.radius;
#endif
}

vec3 lit_position(vec3 to_light) {
#if BILLBOARDS
  return recipient.position + recipient.lift * to_light;
#else
  return recipient.position;
#endif
}

vec3 lit_normal(vec3 to_light) {
  bool from_behind = recipient.is_thin && dot(recipient.normal, to_light) < 0;
  return from_behind ? -recipient.normal : recipient.normal;
}

// Behind a caster the light fades to 1/e in so many metres, or with 0 at once.
float light_depth(vec3 to_light) {
  if (SCATTERING == 0) return 0.0;
  return recipient.scatter_depth * (1 - smoothstep(0.0, 0.3, dot(recipient.normal, to_light)));
}
