// Water up to a height: the light that gets down through it, and what it does to a ray.
#include "shaders/atmosphere/fog.glsl"
#include "shaders/effects/common.glsl"

const float kWaterIndex = 1.333;

float depth_in_water(vec3 position) { return -height_above(position, air.water_height); }

// In cells of the caustics.
vec2 place_on_water(vec2 position) {
  return kNoisePeriod * place_in_pattern(position, air.caustics_a_metre / kNoisePeriod);
}

// Each component is from -1/2 to 1/2.
vec2 ripples(vec2 place) {
  vec3 p = vec3(place, air.wave_phase);
  return vec2(smooth_noise(p, air.wave_seed), smooth_noise(p + 0.5, ~air.wave_seed)) - 0.5;
}

// A net of bright lines between wandering points. Its mean is 1.
float caustic_net(vec2 place) {
  vec2 nearest = vec2(9);
  for (int i = 0; i < 9; ++i) {
    vec2 cell = floor(place) + vec2(i % 3, i / 3) - 1;
    vec2 turn = random3(uvec3(ivec2(cell) & 255, air.wave_seed)).xy + fract(air.wave_phase / 4);
    float away = distance(cell + 0.5 + 0.35 * sin(2 * kPi * turn), place);
    nearest = vec2(min(nearest.x, away), clamp(away, nearest.x, nearest.y));
  }
  return exp(-9 * (nearest.y - nearest.x)) * (0.25 + 2 * nearest.x * nearest.x) / 0.19;
}

// What multiplies the sun at a point. Lines finer than `width` are smoothed away.
vec3 sun_through_water(vec3 position, float width) {
  float depth = max(depth_in_water(position), 0.0);
  vec2 level = shading.to_sun.xy / kWaterIndex;
  float path = depth * inversesqrt(1 - dot(level, level));
  vec2 place = place_on_water(position.xy + level * path);
  place += 0.7 * ripples(place);
  float net = 0.7 * caustic_net(place) + 0.3 * caustic_net(2 * place.yx + 0.5);
  float formed = min(depth * air.caustics_a_metre, 1.0);
  float resolved = 1 - smoothstep(0.05, 0.4, width * air.caustics_a_metre);
  return exp(-air.water_density * path) * mix(1.0, net, air.caustic_strength * formed * resolved);
}

vec3 ambient_through_water(vec3 position) {
  return exp(-air.water_density * max(depth_in_water(position), 0.0));
}

// The radiance of endless water just under the surface, seen level.
vec3 water_glow() {
  vec3 light = scene_radiance(vec3(0, 0, 1));
  if (SUN != 0) light += shading.sun_irradiance * (max(shading.to_sun.z, 0.0) / kPi);
  return 0.45 * air.water_tint * light;
}

// Between two distances that are under the surface. The light fades with depth as a ray's does.
Veil water_along(Sight sight, vec2 span) {
  vec3 optical = air.water_density * (span.y - span.x);
  return Veil(exp(-optical), water_glow() *
                                 ambient_through_water(sight.origin + span.x * sight.direction) *
                                 optical * mean_decay(optical * max(1 - sight.direction.z, 0.0)));
}

// The rippled surface, which a ray meets at a distance. From below it mirrors the deep water, and
// beyond the critical angle wholly. Rays go on straight.
Veil water_surface(Sight sight, float away, float width) {
  vec3 d = sight.direction;
  vec2 place = place_on_water(sight.origin.xy + away * d.xy);
  float resolved = 1 / (1 + 2 * width * air.caustics_a_metre / max(abs(d.z), 1e-3));
  vec2 slope = (0.3 * ripples(place) + 0.15 * ripples(3 * place.yx)) * resolved;
  vec3 normal = normalize(vec3(slope, d.z > 0 ? -1 : 1));
  float cosine = clamp(-dot(d, normal), 0.0, 1.0);
  float in_air =
      d.z > 0 ? sqrt(max(1 - kWaterIndex * kWaterIndex * (1 - cosine * cosine), 0.0)) : cosine;
  float grazing = 1 - in_air;
  float mirrored = 0.02 + 0.98 * grazing * grazing * grazing * grazing * grazing;
  vec3 r = reflect(d, normal);
  vec3 seen = water_glow() * (1.6 - 2 * abs(r.z) + 4 * abs(slope.x));
  if (d.z <= 0) {
    r.z = abs(r.z);
    seen = scene_reflection(r, 0.02);
    if (SUN != 0) seen += shading.sun_irradiance * scattering_phase(dot(r, shading.to_sun), 0.97);
  }
  return Veil(vec3(1 - mirrored), mirrored * max(seen, 0.3 * water_glow()));
}
