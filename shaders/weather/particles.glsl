// Where each drop or flake is, and its light. It follows from its number, the time and the seed.
//! option SUN 1
//! option LIGHTS 1
#include "shaders/effects/projection.glsl"
#include "shaders/lighting/environment.glsl"
#include "shaders/lighting/grids.glsl"
#include "shaders/lighting/lamp.glsl"
#include "shaders/weather/shelter.glsl"

layout(location = 0) uniform bool snows;

struct Particle {
  vec3 position;  // in eye space
  vec3 path;      // while the shutter is open
  float radius;
  float weight;  // multiplies what it covers; 0 if it does not show
};

// A particle of a far shell stands for several, and shows so much more strongly for each shell.
const float kShellGain = 1.3;

Particle particle_at(uint number, int shell) {
  uint salt = (uint(settings.weather_seed) * 2 + uint(snows)) * 8 + shell;
  vec3 own = random3(uvec3(number, salt, 0xffffffffu));
  float life = weather.clock.fraction + own.x;
  vec3 start = random3(uvec3(number, salt, weather.clock.periods + uint(life)));
  life = fract(life);
  float age = (life - 0.5) * kParticleLife;

  // Small ones are many, and fall more slowly.
  float size = 0.55 + 1.35 * own.y * own.y;
  float fall = (snows ? settings.snow_fall_speed : settings.rain_fall_speed) * pow(size, 0.3);
  // It keeps the gust of the middle of its life.
  float gust = sin(weather.gust_phase - 2 * kPi * kGustHertz * age + 2 * own.z);
  vec3 velocity = weather.wind * (1 + 0.2 * weather.gusts * gust) - vec3(0, 0, fall);
  vec3 moved = velocity * age;
  if (snows) {
    vec3 pace = 1.3 + 1.7 * own.zxy;
    vec3 swing = settings.snow_flutter * vec3(1, 1, 0.3);
    moved += swing * sin(pace * age + 40 * own);
    velocity += swing * pace * cos(pace * age + 40 * own);
  }

  // An orthographic picture has one shell, as wide as itself.
  vec3 center = vec3(0);
  bool innermost = shell == 0;
  if (view.orthographic != 0) {
    vec3 diagonal = shading.picture_size.x * view.ray_x + shading.picture_size.y * view.ray_y;
    shell = int(max(ceil(log2(1.5 * length(diagonal) / kParticleBox)), 0.0));
    center = ray_at(0.5 * shading.picture_size - vec2(0, view.top_row)).origin;
  }
  float box = kParticleBox * exp2(float(shell));
  if (view.orthographic != 0) center += 0.5 * box * view.forward;
  vec3 p = start * box + moved - mod(view.cell, box) - view.offset - center;
  p -= box * round(p / box);
  float reach = 2 * length(p) / box;
  float weight = (1 - smoothstep(0.7, 1.0, reach)) * smoothstep(0.0, 0.06, min(life, 1 - life));
  if (!innermost) weight *= view.orthographic != 0 ? 0 : smoothstep(0.35, 0.5, reach);
  return Particle(center + p, velocity * (snows ? settings.snow_shutter : settings.rain_shutter),
                  0.0005 * size * (snows ? settings.snow_flake_size : settings.rain_drop_size),
                  weight * pow(kShellGain, float(shell)));
}

// The radiance for an irradiance of 1. Drops throw most of it forward, and flakes all around.
float scattered(vec3 to_light, vec3 away) {
  float forward = pow(0.5 + 0.5 * clamp(dot(to_light, away), -0.999, 1.0), 6.0);
  return snows ? 0.2 + 0.15 * forward : 0.1 + 0.5 * forward;
}

// No shadow falls on it.
vec3 particle_light(vec3 position, vec3 away) {
  vec3 radiance = 1.1 * diffuse_environment(vec3(0, 0, 1)) + 0.2 * diffuse_environment(away);
#if SUN
  radiance += shading.sun_irradiance * scattered(shading.to_sun, away);
#endif
#if LIGHTS
  FOR_EACH_LISTED(0, position, number) {
    LightRecord light = light_at(number);
    vec3 center = to_eye_space(light.cell, light.offset);
    if (distance(center, position) >= light.reach) continue;
    Incidence incidence = lamp_incidence(light, center - position);
    radiance += light.intensity * incidence.share * ramp_at(light.fade, length(center)) *
                scattered(incidence.to_light, away);
  }
  END_LISTED(position);
#endif
  return radiance;
}
