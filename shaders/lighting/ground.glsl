// The level plane that mirrors the scene.
//! option ABOVE_GROUND 1
#include "shaders/geometry/views.glsl"
#include "shaders/lighting/records.glsl"

layout(std140, binding = kGroundBlock) uniform GroundBlock { Ground ground; };

// For a point in eye space.
float height_above_ground(vec3 position) {
  return position.z - to_eye_space(vec3(0, 0, ground.cell), vec3(0, 0, ground.offset)).z;
}

// Within this of the plane, a point is in it: about a third of a pixel.
float ground_tolerance(vec3 position) { return 3e-4 * length(position); }

// A mirrored camera looks up through the ground, and sees neither that nor what lies beneath.
bool is_under_mirror(vec2 pixel, float t) {
#if ABOVE_GROUND
  Ray ray = ray_at(pixel);
  vec3 position = ray.origin + t * ray.direction;
  return height_above_ground(position) <= ground_tolerance(position);
#else
  return false;
#endif
}
