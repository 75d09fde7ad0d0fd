// Where a ray is inside the simplest solids. Also compiled as C++.
#pragma once
#include "shaders/gl/dialect.glsl"

CONSTANT float kHuge = 3e38f;

// The stretch of a ray inside a convex solid, with normals of any length and either sign.
struct Span {
  float enter;
  float leave;
  vec3 enter_normal;
  vec3 leave_normal;
};

SHARED Span intersection(IN(Span) a, IN(Span) b) {
  return Span(max(a.enter, b.enter), min(a.leave, b.leave),
              a.enter > b.enter ? a.enter_normal : b.enter_normal,
              a.leave < b.leave ? a.leave_normal : b.leave_normal);
}

// A miss becomes the span that leaves a hull unchanged.
SHARED Span unless_missed(Span span, bool missed) {
  if (missed) {
    span.enter = kHuge;
    span.leave = -kHuge;
  }
  return span;
}

// Between two planes, at -reach and reach along `axis`.
SHARED Span slab(float origin, float direction, float reach, IN(vec3) axis) {
  float rate = 1.0f / (abs(direction) < 1e-25f ? 1e-25f : direction);
  float a = (-reach - origin) * rate;
  float b = (reach - origin) * rate;
  return Span(min(a, b), max(a, b), axis, axis);
}

// From -1 to 1.
SHARED Span box_span(IN(vec3) origin, IN(vec3) direction) {
  return intersection(slab(origin.x, direction.x, 1.0f, vec3(1, 0, 0)),
                      intersection(slab(origin.y, direction.y, 1.0f, vec3(0, 1, 0)),
                                   slab(origin.z, direction.z, 1.0f, vec3(0, 0, 1))));
}

// A unit sphere or, with z zeroed, an endless tube. Solved about the nearest approach, which stays
// exact far from the eye (Haines et al., Ray Tracing Gems, chapter 7).
SHARED Span round_span(IN(vec3) origin, IN(vec3) direction) {
  float rate = 1.0f / max(dot(direction, direction), 1e-30f);
  float middle = -dot(origin, direction) * rate;
  vec3 nearest = origin + middle * direction;
  float inside = 1.0f - dot(nearest, nearest);
  float reach = sqrt(max(inside, 0.0f) * rate);
  Span span = Span(middle - reach, middle + reach, nearest - reach * direction,
                   nearest + reach * direction);
  return unless_missed(span, inside < 0.0f);
}
