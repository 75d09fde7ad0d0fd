// What fog does to the light of the sun and the environment on its way to a surface.
#include "shaders/atmosphere/fog.glsl"

// The optical depth straight up from a point.
float fog_overhead(vec3 position) {
  float height = height_above(position, air.ground_height);
  float ground_column =
      max(-height, 0.0) + exp(-air.ground_rate * max(height, 0.0)) / max(air.ground_rate, 1e-9);
  return air.dimming * (air.fog_density * air.fog_depth + air.ground_density * ground_column);
}

// The share of the sun that comes straight through such a layer.
float sun_through_fog(float overhead) { return exp(-overhead / max(shading.to_sun.z, 1e-4)); }

// What becomes of the environment's mean radiance over a cosine lobe at the recipient. The fog that
// hides the upper half glows with that half's light, and with the sun's that it has scattered
// downward (a two-stream estimate).
vec3 lit_through_fog(vec3 sky, vec3 normal) {
  float overhead = fog_overhead(recipient.position);
  // 1 - 2 E3(overhead), by Gauss's rule with two directions.
  float hidden = dot(vec2(0.363917, 0.636083), 1 - exp(-overhead / vec2(0.355051, 0.844949)));
  float upper = 0.5 + 0.5 * normal.z;
  vec3 hemispheres =
      mix(scene_radiance(vec3(0, 0, -1)), air.fog_color * scene_radiance(vec3(0, 0, 1)), upper);
  vec3 light = mix(sky, hemispheres, hidden);
  if (SUN == 0) return light;
  float scattered = max(shading.to_sun.z, 0.0) * (1 - sun_through_fog(overhead));
  return light + air.fog_color * shading.sun_irradiance *
                     (scattered * (0.5 + 0.5 * air.anisotropy) * upper / kPi);
}

// What the recipient mirrors of the environment, whose lower half stands for the ground at the
// fog's height. A rough lobe is lit as a diffuse one is.
vec3 mirrored_through_fog(vec3 sky, vec3 direction, float alpha) {
  float height = max(height_above(recipient.position, air.ground_height), 0.0);
  float away = direction.z < 0 ? min(height / -direction.z, kEndless) : kEndless;
  float depth = open_fog_depth(Sight(recipient.position, direction, 1.0), vec2(0, away));
  vec3 glow = air.fog_color * (ambient_in_fog(direction) + sun_in_fog(direction));
  return mix(mix(sky, glow, 1 - exp(-depth)), lit_through_fog(sky, direction),
             smoothstep(0.05, 0.25, alpha));
}
