// Texture coordinates of the exact shapes. v runs from the top down.
#include "shaders/geometry/records.glsl"

// `point` and `normal` are in the shape's frame. The normal only picks the face.
vec2 shape_uv(uint kind, float stretch, vec3 point, vec3 normal) {
  vec3 lean = abs(normal);
  vec2 flat_uv = vec2(normal.z < 0 && kind != kPlane ? -point.x : point.x, -point.y);
  if (kind == kBox && lean.z < max(lean.x, lean.y)) {
    float rightward = lean.x > lean.y ? sign(normal.x) * point.y : -sign(normal.y) * point.x;
    flat_uv = vec2(rightward, -point.z);
  }
  bool cap = (kind == kCylinder || kind == kCone) && max(lean.x, lean.y) < 1e-3 * lean.z;
  if (kind == kBox || kind == kPlane || cap) return 0.5 + 0.5 * flat_uv;

  float u = 0.5 + atan(point.y, point.x + 1e-30) / (2 * kPi);
  if (kind == kEllipsoid) return vec2(u, atan(length(point.xy), point.z) / kPi);
  return vec2(u, 0.5 - 0.5 * point.z / (kind == kCapsule ? 1 + stretch : 1));
}

// The change from `uv` along a step, taking the short way round the seam.
vec2 shape_uv_step(uint kind, float stretch, vec3 point, vec3 normal, vec2 uv, vec3 stride) {
  vec2 change = shape_uv(kind, stretch, point + stride, normal) - uv;
  if (kind != kBox && kind != kPlane) change.x -= round(change.x);
  return change;
}
