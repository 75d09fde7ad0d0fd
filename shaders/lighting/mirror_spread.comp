// For each pixel of the mirrored pictures: by how many pixels what it sees moves when the ray that
// leaves the ground turns by a radian, and 1; or zeros, where it sees nothing.
#include "shaders/lighting/ground.glsl"
#include "shaders/effects/projection.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

layout(binding = kTargetImage) writeonly uniform image2DArray reflections;

void main() {
  ivec3 here = ivec3(gl_GlobalInvocationID);
  select_view(here.z);
  if (any(greaterThanEqual(vec2(here.xy), view.size))) return;
  Hit hit = hit_at(here);
  vec4 spread = vec4(0);
  if (hit.instance != kNothing) {
    Ray ray = ray_at(vec2(here.xy));
    float height = height_above_ground(ray.origin + hit.t * ray.direction);
    float path = height / max(normalize(ray.direction).z, 1e-3);
    spread.xy = vec2(clamp(path / pixel_width(vec2(here.xy), hit.t), 0.0, 3e4), 1);
  }
  imageStore(reflections, here + ivec3(0, 0, gl_NumWorkGroups.z), spread);
}
