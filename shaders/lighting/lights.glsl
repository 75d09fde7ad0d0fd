// Point, spot and directional lights, with the falloff of KHR_lights_punctual.
#include "shaders/geometry/views.glsl"
#include "shaders/lighting/shading.glsl"
#include "shaders/materials/bsdf.glsl"

layout(std430, binding = kLightStorage) readonly buffer Lights { LightRecord lights[]; };

vec3 reflect_lights(vec3 position, Bsdf bsdf) {
  vec3 sum = vec3(0);
  for (int i = 0; i < shading.light_count; ++i) {
    LightRecord light = lights[i];
    if (light.world >= 0 && light.world != view.world) continue;
    vec3 to_light = light.directional != 0
                        ? -light.direction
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
