// How much of a light reaches the recipient.
//! option DISTANT_SHADOWS 1
//! option LAMP_SHADOWS 1
//! option SOFT_SUNS 1
//! option SOFT_LAMPS 1
#include "shaders/lighting/soft_shadows.glsl"

float distant_light(SunMap map, vec3 to_light) {
  SunLevel level = sun_level(map, to_light, 0);
  float reach = light_depth(to_light);
#if SOFT_SUNS
  if (map.spread > 0 && reach == 0) {
    narrow_level = level;
    wide_level = sun_level(map, to_light, kWideLevels);
    sun_spread = map.spread;
    float widest =
        (map.top - dot(recipient.position, to_light)) * map.spread * level.texels_a_metre;
    return soft_shadow(false, false, 1.0, clamp(kSearchMargin * widest, 2.0, kWidestPenumbra));
  }
#endif
  return hard_shadow(shadow_tiles, shading.shadow_tile_size, sun_place(level, vec2(0)),
                     reach > 0 ? reach * level.texels_a_metre / kShadowDepthRange : 0.0);
}

float sunlight() {
#if SOFT_SUNS
  SunMap map = sun_map_at(0);
#else
  // The same, with nothing to fetch.
  SunMap map = SunMap(view.first_shadow_level, view.last_shadow_level, view.first_shadow_page,
                      view.shadow_scale, shading.sun_right, 0.0, shading.sun_down, 0.0);
#endif
  return distant_light(map, shading.to_sun);
}

// `center` is the light's position in eye space.
float lamplight(LightRecord light, vec3 center) {
#if DISTANT_SHADOWS
  if (LAMP_SHADOWS == 0 || light.kind == kDirectionalLight) {
    return distant_light(sun_map_at(light.shadow_slot), -light.direction);
  }
#endif
  vec3 to_light = unit_or(center - recipient.position, recipient.normal);
  choose_lamp_map(light.shadow_slot, center, to_light);
  float reach = light_depth(to_light);
#if SOFT_LAMPS
  if (light.half_size.x > 0 && reach == 0) {
    // A bulb is a disc that faces the recipient.
    bool bulb = light.kind < kRectangleLight;
    vec3 right = bulb ? tangent_near(vec3(0), to_light) : light.right;
    vec3 up = cross(right, bulb ? to_light : light.direction);
    lamp_map.source =
        mat2x3(right * lamp_map.axes * light.half_size.x, up * lamp_map.axes * light.half_size.y);
    float finest = min(lamp_map.texel / max(light.half_size.x, light.half_size.y), 1e3);
    return soft_shadow(true, light.kind == kRectangleLight, finest,
                       max(kWidestLampScale, 2 * finest));
  }
#endif
  return hard_lamp_shadow(reach);
}
