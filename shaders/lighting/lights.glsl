// The lights of a view's world that can reach a point.
//! option PROJECTORS 1
#include "shaders/glass/shadows.glsl"
#include "shaders/lighting/grids.glsl"
#include "shaders/lighting/lamp.glsl"
#include "shaders/lighting/projector.glsl"
#include "shaders/lighting/shadows.glsl"

vec3 reflect_placed(LightRecord light, vec3 position, Bsdf bsdf) {
  vec3 center = to_eye_space(light.cell, light.offset);
  vec3 offset = center - position;
  if (length(offset) >= light.reach) return vec3(0);
  vec3 radiance = reflect_lamp(light, offset, bsdf) * ramp_at(light.fade, length(center));
#if PROJECTORS
  if (light.projector_size != 0u && largest(radiance) > 0) {
    radiance *= projected_color(light, offset, bsdf.cos_v);
  }
#endif
#if LAMP_SHADOWS || DISTANT_SHADOWS
  float darkness = ramp_at(light.shadow_fade, length(center));
  if (light.shadow_slot != 0 && darkness > 0 && largest(radiance) > 0) {
    radiance *= mix(1.0, lamplight(light, center), darkness);
  }
#endif
#if RAY_SHADOWS
  float tinted = light.shadow_slot != 0 ? ramp_at(light.shadow_fade, length(center)) : 0.0;
  if (tinted > 0) radiance = mix(radiance, light_past_casters(radiance, light, offset), tinted);
#endif
  return radiance;
}

vec3 reflect_lights(vec3 position, Bsdf bsdf) {
  vec3 sum = vec3(0);
  FOR_EACH_LISTED(0, position, number) { sum += reflect_placed(light_at(number), position, bsdf); }
  END_LISTED(position);
  return sum;
}
