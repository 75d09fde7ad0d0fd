// A point, spot or directional light, with the falloff of KHR_lights_punctual. Also compiled as
// C++.
#pragma once
#include "shaders/lighting/records.glsl"
#include "shaders/materials/direct.glsl"

// `offset` is from the surface to the light's position.
SHARED vec3 reflect_punctual(IN(LightRecord) light, IN(vec3) offset, IN(Bsdf) bsdf) {
  vec3 to_light = light.directional != 0.0f ? -light.direction : offset;
  float distance2 = max(dot(to_light, to_light), 1e-12f);
  to_light *= inversesqrt(distance2);
  float reach2 = distance2 * light.inverse_range * light.inverse_range;
  float cone = clamp(light.cone.x * -dot(to_light, light.direction) + light.cone.y, 0.0f, 1.0f);
  float strength = max(1.0f - reach2 * reach2, 0.0f) * cone * cone / distance2;
  return light.intensity * strength * reflect_light(bsdf, to_light);
}
