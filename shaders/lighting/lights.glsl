// Point, spot and directional lights, with the falloff of KHR_lights_punctual.
#include "shaders/geometry/views.glsl"
#include "shaders/lighting/shading.glsl"
#include "shaders/materials/bsdf.glsl"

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
    vec3 to_light = light.directional != 0 ? -light.direction
                                           : to_eye_space(light.cell, light.offset) - position;
    float distance2 = max(dot(to_light, to_light), 1e-12);
    to_light *= inversesqrt(distance2);
    float reach2 = distance2 * light.inverse_range * light.inverse_range;
    float cone = clamp(light.cone.x * -dot(to_light, light.direction) + light.cone.y, 0.0, 1.0);
    float strength = max(1 - reach2 * reach2, 0) * cone * cone / distance2;
    sum += light.intensity * strength * reflect_light(bsdf, to_light);
  }
  return sum;
}
