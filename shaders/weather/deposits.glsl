// What water and snow make of a material.
//! option WETNESS 1
//! option SNOW_COVER 1
#include "shaders/effects/sloped_noise.glsl"
#include "shaders/materials/material.glsl"
#include "shaders/weather/shelter.glsl"

#if WETNESS || SNOW_COVER

// A point of a surface, as the weather finds it.
struct Spot {
  // Patterns are fixed to the instance, so that they move with it.
  SolidPlace place;
  vec3 shift;  // of those patterns, by the instance's id and the seed
  vec3 normal;
  float footprint;  // the width of a pixel on the surface
  float open;
  vec2 responses;  // to water and to snow
  bool foliage;
};

// Noise from -0.5 to 0.5 and its gradient in the world, which fade out as they near a pixel's size.
vec4 patches(Spot spot, float size) {
  float shown = 1 - smoothstep(0.3, 1.0, spot.footprint / size);
  vec4 noise = sloped_noise(kOffAxis * spot.place.position / size + spot.shift);
  return shown * vec4(spot.place.axes * (noise.xyz * kOffAxis), noise.w - 0.5);
}

// The slope of the rings that drops make on level water. Each cell of three grids has one at a
// time.
vec2 ripples(Spot spot) {
  const float kCell = 0.22;
  const float kRingsInLife = 6;
  float shown = 1 - smoothstep(0.006, 0.03, spot.footprint);
  if (!settings.rain_enabled || shown == 0) return vec2(0);
  vec2 p = clamp((spot.place.axes * spot.place.position).xy / kCell, -1e9, 1e9);
  vec2 slope = vec2(0);
  for (uint grid = 0; grid < 3; ++grid, p += vec2(0.37, 0.61)) {
    uvec2 cell = uvec2(ivec2(floor(p)));
    float age = kRingsInLife * weather.clock.fraction + random3(uvec3(cell, grid)).x;
    uint turn = uint(kRingsInLife) * weather.clock.periods + uint(age);
    vec3 random = random3(uvec3(cell, (3 * turn + grid) ^ uint(settings.weather_seed) << 8));
    if (random.z * (settings.rain_rate + 10) >= settings.rain_rate) continue;
    age = fract(age);
    vec2 out_from = fract(p) - mix(vec2(0.35), vec2(0.65), random.xy);
    float radius = max(length(out_from), 1e-4);
    // From -1 to 0 within the train of waves.
    float behind = clamp((radius - 0.35 * sqrt(age)) / 0.2, -1.0, 0.0);
    slope += out_from / radius * sin(4 * kPi * behind) * sin(kPi * behind) * (1 - age) * (1 - age);
  }
  return 0.35 * shown * settings.wetness_ripples * slope;
}

// Water fills pores, which traps light, and smooths what it covers (after Lagarde 2013).
void wet(inout MaterialPoint p, Spot spot) {
  float reached = settings.wetness_amount * spot.open * smoothstep(-0.6, -0.05, spot.normal.z);
  if (reached * spot.responses.x == 0) return;
  float size = settings.wetness_puddle_size;
  // The same hollows hold puddles, and dry last.
  float rise = 0.5 + 0.62 * patches(spot, size).w + 0.27 * patches(spot, 0.37 * size).w +
               0.11 * patches(spot, 0.09 * size).w;
  float soaked = clamp(1.6 * reached - 0.6 * rise, 0.0, 1.0) * spot.responses.x;
  float porous = (1 - p.metallic) * (1 - p.values.transmission) * smoothstep(0.1, 0.6, p.roughness);
  // A leaf's wax keeps water out.
  if (spot.foliage) porous *= 0.5;
  p.base_color.rgb *= pow(max(1 - settings.wetness_darkening * porous, 1e-6), soaked);
  p.roughness = mix(p.roughness, min(p.roughness, 0.06 + 0.34 * p.roughness), min(soaked, 1.0));
  p.values.sheen_color *= 1 - min(soaked, 1.0);

  float level = spot.foliage ? 0 : smoothstep(0.985, 0.997, spot.normal.z);
  float filled =
      settings.wetness_puddles * smoothstep(0.3, 1.0, reached) * min(spot.responses.x, 1.0) * level;
  if (filled == 0) return;
  // Most of the noise lies near its middle, so the water rises more slowly there.
  float x = 2 * filled - 1;
  float depth = 0.5 + x * (0.25 + 0.33 * x * x) - rise;
  float edge = 0.02 + 0.1 * smoothstep(0.05, 1.0, spot.footprint / size);
  float puddle = smoothstep(-edge, edge, depth);
  float margin = smoothstep(-0.08, 0.0, depth);
  p.base_color.rgb *= 1 - 0.5 * settings.wetness_darkening * porous * margin;
  p.roughness = mix(p.roughness * (1 - 0.3 * margin), min(p.roughness, 0.03), puddle);
  if (puddle > 0) p.normal = normalize(mix(p.normal, vec3(-ripples(spot), 1), puddle));
}

void snow_on(inout MaterialPoint p, Spot spot) {
  float steepest = radians(settings.snow_cover_max_slope);
  float held = smoothstep(cos(steepest), cos(0.5 * steepest), 0.5 * (spot.normal.z + p.normal.z));
  if (spot.foliage) held = max(0.85 * held, 0.6 * smoothstep(-0.7, -0.1, spot.normal.z));
  float depth = settings.snow_cover_amount * spot.responses.y * spot.open * held;
  if (depth == 0) return;
  vec4 drifts = patches(spot, 1.1);
  vec4 lumps = patches(spot, 0.19);
  vec4 grains = patches(spot, 0.025);
  float rise = 0.5 + 0.4 * drifts.w + 0.35 * lumps.w + 0.25 * grains.w;
  // From afar, patches run together into a tint.
  float edge = mix(0.25, 0.6, smoothstep(0.01, 0.3, spot.footprint));
  float share = smoothstep(0.0, edge, depth * (1 + edge) - rise);
  vec3 tilt = 0.1 * drifts.xyz + 0.07 * lumps.xyz + 0.08 * grains.xyz;
  vec3 normal = spot.normal - tilt + spot.normal * dot(tilt, spot.normal);

  float bare = 1 - share;
  p.base_color.rgb = mix(p.base_color.rgb, settings.snow_cover_color, share);
  p.normal = normalize(mix(p.normal, normal, share));
  p.roughness = mix(p.roughness, 0.75, share);
  // Hollows see less of the sky, which is all that shapes snow on a dull day.
  p.occlusion = mix(p.occlusion, 1 - 0.15 * smoothstep(0.25, 0.75, rise), share);
  p.metallic *= bare;
  p.values.reflectance = mix(p.values.reflectance, 0.02, share);
  p.values.emissive *= bare;
  p.values.transmission *= bare;
  p.values.clearcoat *= bare;
  p.values.sheen_color *= bare;
  p.values.anisotropy *= bare;
  p.values.iridescence *= bare;
  p.values.thin_transmission *= bare;
  p.values.transmittance *= bare;
  p.values.backlight *= bare;
}

void add_deposits(inout MaterialPoint p, Surface surface, int camera) {
  vec2 responses = p.weather_mask * weather_responses(p.values.flags);
  if ((p.values.flags & kUnlit) != 0 || responses == vec2(0)) return;
  Spot spot;
  spot.place = solid_place(surface, false);
  spot.shift = 64 * random3(uvec3(look_at(surface.hit.instance).id, settings.weather_seed, 0));
  spot.normal = surface.normal;
  spot.footprint = sqrt(length(surface.position_steps[0]) * length(surface.position_steps[1]));
  spot.open =
      openness(camera, surface.position, surface.normal, settings.weather_shelter_clearance);
  spot.responses = responses;
  spot.foliage = (p.values.flags & kFoliage) != 0;
#if WETNESS
  wet(p, spot);
#endif
#if SNOW_COVER
  snow_on(p, spot);
#endif
}

#endif
