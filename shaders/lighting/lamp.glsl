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

// How a light arrives at a point, as if it were a point itself.
struct Incidence {
  vec3 to_light;
  float distance2;
  float window;  // what its range leaves
  float share;   // of its intensity, on a surface that faces it
};

// `offset` is from the point to the light's position.
SHARED Incidence lamp_incidence(IN(LightRecord) light, IN(vec3) offset) {
  vec3 to_light = light.kind == kDirectionalLight ? -light.direction : offset;
  float distance2 = max(dot(to_light, to_light), 1e-12f);
  to_light *= inversesqrt(distance2);
  float reach2 = distance2 * light.inverse_range * light.inverse_range;
  float window = max(1.0f - reach2 * reach2, 0.0f);
  float cosine = -dot(to_light, light.direction);
  float cone = ramp_at(light.cone, cosine);
  cone *= cone;
#if AREA_LIGHTS
  if (light.kind >= kRectangleLight) cone = max(cosine, 0.0f);
#endif
  return Incidence(to_light, distance2, window, window * cone / distance2);
}

SHARED vec3 reflect_lamp(IN(LightRecord) light, IN(vec3) offset, IN(Bsdf) bsdf) {
  Incidence arriving = lamp_incidence(light, offset);
#if AREA_LIGHTS
  if (light.kind >= kRectangleLight && arriving.share > 0.0f &&
      shows_outline(light, arriving.distance2, bsdf)) {
    float area = light.half_size.x * light.half_size.y * (light.kind == kDiscLight ? kPi : 4.0f);
    return light.intensity * (arriving.window / area) * reflect_area(light, offset, bsdf);
  }
#endif
  return light.intensity * arriving.share * reflect_light(bsdf, arriving.to_light);
}
