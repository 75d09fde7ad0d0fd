// One light of any kind, with the falloff of KHR_lights_punctual. Also compiled as C++.
//! option AREA_LIGHTS 1
#pragma once
#include "shaders/lighting/area.glsl"

SHARED float ramp_at(IN(vec2) line, float x) { return clamp(line.x * x + line.y, 0.0f, 1.0f); }

// Whether the material could tell an area light from a point.
SHARED bool shows_outline(IN(LightRecord) light, float distance2, IN(Bsdf) bsdf) {
  float alpha = min(bsdf.alpha, 0.3f);
#if CLEARCOAT
  if (bsdf.coat > 0.0f) alpha = min(alpha, bsdf.coat_alpha);
#endif
  // Toward grazing, a lobe gets narrower from side to side.
  float finest = 0.1f * alpha * max(bsdf.cos_v, 0.2f);
  return dot(light.half_size, light.half_size) > distance2 * finest * finest;
}

// `offset` is from the surface to the light's position.
SHARED vec3 reflect_lamp(IN(LightRecord) light, IN(vec3) offset, IN(Bsdf) bsdf) {
  vec3 to_light = light.kind == kDirectionalLight ? -light.direction : offset;
  float distance2 = max(dot(to_light, to_light), 1e-12f);
  to_light *= inversesqrt(distance2);
  float reach2 = distance2 * light.inverse_range * light.inverse_range;
  float window = max(1.0f - reach2 * reach2, 0.0f);
  float cosine = -dot(to_light, light.direction);
  float cone = ramp_at(light.cone, cosine);
  cone *= cone;
#if AREA_LIGHTS
  if (light.kind >= kRectangleLight) {
    cone = max(cosine, 0.0f);
    if (cosine > 0.0f && shows_outline(light, distance2, bsdf)) {
      float area = light.half_size.x * light.half_size.y * (light.kind == kDiscLight ? kPi : 4.0f);
      return light.intensity * (window / area) * reflect_area(light, offset, bsdf);
    }
  }
#endif
  return light.intensity * (window * cone / distance2) * reflect_light(bsdf, to_light);
}
