// The lights of a view's world.
#include "shaders/geometry/views.glsl"
#include "shaders/lighting/punctual.glsl"
#include "shaders/lighting/shading.glsl"

layout(std430, binding = kLightStorage) readonly buffer Lights { LightRecord lights[]; };

// Lights are sorted by world, with those that are in every world first.
int first_light_of(int world) {
  int low = shading.shared_light_count;
  for (int high = shading.light_count; low < high;) {
    int middle = (low + high) / 2;
    if (lights[middle].world < world) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

vec3 reflect_lights(vec3 position, Bsdf bsdf) {
  vec3 sum = vec3(0);
  int skipped = first_light_of(view.world) - shading.shared_light_count;
  for (int i = 0;; ++i) {
    int index = i < shading.shared_light_count ? i : i + skipped;
    if (index >= shading.light_count) break;
    LightRecord light = lights[index];
    if (light.world > view.world) break;
    sum += reflect_punctual(light, to_eye_space(light.cell, light.offset) - position, bsdf);
  }
  return sum;
}
