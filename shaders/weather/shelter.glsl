// Where rain and snow can reach.
//! option SHELTER 1
#include "shaders/geometry/views.glsl"
#include "shaders/weather/inputs.glsl"

#if SHELTER

layout(std430, binding = kShelterMapStorage) restrict readonly buffer ShelterMaps {
  ShelterMap shelter_maps[];
};
layout(std430, binding = kShelterHeightStorage) restrict readonly buffer ShelterHeights {
  float shelter_heights[];
};

// From 0 under a roof to 1 in the open. What is less than `clearance` above the point is no roof.
float openness(int camera, vec3 position, vec3 normal, float clearance) {
  mat3 axes = mat3(weather.shelter_axes);
  vec3 n = normal * axes;
  int side = weather.shelter_side;
  ShelterMap map = ShelterMap(vec3(0), 0.0, vec3(0), 0);
  vec3 p = vec3(0);
  for (int i = kShelterMaps - 1; i >= 0; --i) {
    ShelterMap each = shelter_maps[camera * kShelterMaps + i];
    // A wall steps out from under its own top.
    vec3 at = (position - to_eye_space(each.cell, each.offset)) * axes * each.texels_a_metre +
              vec3(1.5 * n.xy, 0);
    if (each.texels_a_metre > 0 && max(abs(at.x), abs(at.y)) < side / 2 - 2) {
      map = each;
      p = at;
    }
  }
  if (map.texels_a_metre == 0) return 1.0;

  // A slope rises within the filter's reach, and is not its own roof.
  float slope = min(length(n.xy) / max(n.z, 0.01), 1.5);
  float margin = clearance + (0.3 + 3 * slope) / map.texels_a_metre;
  float height = p.z / map.texels_a_metre;
  vec2 at = p.xy + 0.5 * side;
  vec2 f = fract(at);
  // A quadratic B-spline.
  mat3x2 weights = mat3x2(0.5 * (1 - f) * (1 - f), 0.5 + f * (1 - f), 0.5 * f * f);
  int first = map.first_height + (int(at.y) - 1) * side + int(at.x) - 1;
  float roofed = 0;
  for (int y = 0; y < 3; ++y) {
    for (int x = 0; x < 3; ++x) {
      float above = shelter_heights[first + y * side + x] - height;
      roofed += weights[x].x * weights[y].y * smoothstep(0.6 * margin, margin, above);
    }
  }
  return smoothstep(0.02, 0.98, 1 - roofed);
}

#else

float openness(int camera, vec3 position, vec3 normal, float clearance) { return 1.0; }

#endif
