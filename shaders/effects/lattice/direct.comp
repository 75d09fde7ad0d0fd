// Adds to each wall's glow what it makes of the sun and the lamps.
//! option SUN 1
//! option LIGHTS 1
#include "shaders/effects/lattice/wall.glsl"
#include "shaders/glass/shadows.glsl"
#include "shaders/lighting/shadows.glsl"

float light_through_lattice(LightRecord light, vec3 center) {
  if (!settings.shadows_enabled) return 1.0;
  vec3 offset = center - to_eye_space(lattice.cell, lattice.offset) - wall.position;
  bool distant = light.kind == kDirectionalLight;
  // A lamp's own fitting is too near to it for the lattice to tell its shadow.
  float reach = length(offset) - 1.5 * lattice.levels[wall.start.level].cell;
  vec3 direction = distant ? -light.direction : unit_or(offset, wall.normal);
  return luminance(trace(wall.start, wall.normal, direction, distant ? kEndless : reach, 0).sky);
}

// There are no shadow maps of what the cameras do not see.
#undef LAMP_SHADOWS
#define LAMP_SHADOWS 1
#define lamplight light_through_lattice
#include "shaders/lighting/lights.glsl"

vec3 direct_light() {
  vec3 light = vec3(0);
#if SUN
  light = shading.sun_irradiance * max(dot(wall.normal, shading.to_sun), 0.0) / kPi;
  if (settings.shadows_enabled && light != vec3(0)) {
    light *= trace(wall.start, wall.normal, shading.to_sun, kEndless, 0).sky;
  }
#endif
#if LIGHTS
  MaterialRecord matte;
  matte.flags = 0u;
  matte.reflectance = 0;
  Bsdf white = make_bsdf(untextured_point(matte, vec4(1), vec2(0, 1), wall.normal), wall.normal);
  vec3 lamps = reflect_lights(to_eye_space(lattice.cell, lattice.offset) + wall.position, white);
  // The one wall that happens to lie next to a lamp would outshine all others.
  light += lamps / max(brightest(lamps) / 16, 1.0);
#endif
  return light;
}

void main() {
  if (!find_wall()) return;
  view.cell = lattice.cell;
  view.offset = lattice.offset + lattice.eye;
  vec3 light = unpack_glow(lattice_word(wall.first_word + kGlowWord));
  if (settings.global_illumination_bounces > 0) light += wall.albedo * direct_light();
  set_lattice_word(wall.first_word + kGlowWord, pack_radiance(light));
}
