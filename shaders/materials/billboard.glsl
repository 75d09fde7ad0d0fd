// Turns an instance toward the view. Included by cull.glsl, and so also compiled as C++.
//! option BILLBOARDS 1
#pragma once

// The axes keep their lengths. An upright plane stands up, and anything else turns its -y.
SHARED mat3 billboard_axes(uint flags, IN(mat3) axes) {
  const uint kUpright = 2u;
  const uint kRolling = 3u;
  uint mode = (flags >> kBillboardShift) & 3u;
  if (mode == 0u) return axes;
  vec3 toward = -view.forward;
  vec3 right = normalize(view.ray_x);
  vec3 up = cross(toward, right);
  if (mode == kRolling) {
    float size = length(vec2(axes[0]));
    vec2 roll = size > 0.0f ? vec2(axes[0]) / size : vec2(1.0f, 0.0f);
    right = roll.x * right + roll.y * up;
    up = cross(toward, right);
  }
  if (mode == kUpright) {
    // Seen from straight above, it faces the bottom of the picture.
    vec2 level = vec2(toward) - 1e-3f * toward.z * vec2(up);
    vec3 front = normalize(vec3(level, 0.0f));
    bool stands_up = (flags & kKindMask) == kPlane;
    right = vec3(-front.y, front.x, 0.0f);
    up = stands_up ? vec3(0.0f, 0.0f, 1.0f) : -front;
    toward = cross(right, up);
  }
  float handedness = (flags & kMirrored) != 0u ? -1.0f : 1.0f;
  return mat3(right * (length(axes[0]) * handedness), up * length(axes[1]),
              toward * length(axes[2]));
}
