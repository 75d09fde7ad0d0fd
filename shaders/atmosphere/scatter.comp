// The tables of the clear sky (Hillaire 2020). First, by altitude and the light's height, the
// radiance from all around that has been scattered before; then the sky as the scene sees it.
//! option SEEN 1
#include "shaders/gl/bindings.glsl"

layout(binding = kEnvironmentUnit) uniform sampler2DArray environment_image;

#include "shaders/atmosphere/clear_sky.glsl"
#include "shaders/atmosphere/gases.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 0) writeonly uniform image2DArray table;

const float kAirTop = 80;

// One step along a ray from a point above the Earth's centre.
struct AirStep {
  float altitude;
  vec3 up;
  // The share of the light there that each scatters into the ray and that reaches its start.
  vec3 molecules;
  vec3 haze;
};

// To the ground or to space.
float path_length(float altitude, float cosine, out bool lands) {
  float r = kEarthRadius + altitude;
  float ground = r * r * cosine * cosine - altitude * (2 * kEarthRadius + altitude);
  lands = cosine < 0 && ground > 0;
  float top = ground + kAirTop * (2 * kEarthRadius + kAirTop);
  return -r * cosine + (lands ? -sqrt(ground) : sqrt(top));
}

// Steps grow, since the air is densest near the start.
AirStep air_step(float altitude, vec3 direction, float path, float i, float steps,
                 inout vec3 passed) {
  float span = path * (2 * i + 1) / (steps * steps);
  vec3 p =
      vec3(0, 0, kEarthRadius + altitude) + direction * (path * i * i / (steps * steps) + span / 2);
  float height = max(length(p) - kEarthRadius, 0.0);
  vec3 molecules = molecule_scattering() * exp(-height / kMoleculeHeight);
  float haze = sky.air.haze / kHazeHeight * exp(-height / kHazeHeight);
  vec3 ozone =
      ozone_absorption() * (exp(-height / kOzoneUpperHeight) - exp(-height / kOzoneLowerHeight));
  vec3 depth = (molecules + haze + ozone) * span;
  vec3 weight = passed * span * mean_decay(depth);
  passed *= exp(-depth);
  return AirStep(height, normalize(p), weight * molecules, weight * (haze * kHazeAlbedo));
}

vec3 direct_light(AirStep at, vec3 to_light) {
  return air_transmittance(at.altitude, dot(at.up, to_light), sky.air.haze);
}

#if SEEN

// Logarithms, which follow twilight better.
layout(binding = kSkyInputUnit) uniform sampler2DArray scattered_before;

vec3 earlier_light(AirStep at, vec3 to_light) {
  float cosine = dot(at.up, to_light);
  vec2 place = vec2(0.5 + 0.5 * sign(cosine) * sqrt(abs(cosine)), sqrt(at.altitude / kAirTop));
  return exp2(textureLod(scattered_before, vec3(place, 0), 0).rgb);
}

float molecule_phase(float cosine) { return 3 / (16 * kPi) * (1 + cosine * cosine); }

void main() {
  const float steps = 20;
  ivec2 here = ivec2(gl_GlobalInvocationID.xy);
  float azimuth = kPi * (1 - (2 * here.x + 1.0) / kClearSkyWidth);
  float root = here.y / (kClearSkyWidth / 2 - 1.0);
  float z = root * root;
  vec3 direction = vec3(sqrt(max(1 - z * z, 0.0)) * vec2(cos(azimuth), sin(azimuth)), z);
  bool lands;
  float path = path_length(sky.lights.altitude, z, lands);
  vec3 passed = vec3(1);
  vec3 radiance = vec3(0);
  vec3 glow = vec3(0);
  for (float i = 0; i < steps; ++i) {
    AirStep at = air_step(sky.lights.altitude, direction, path, i, steps, passed);
    for (int other = 0; other < (sky.lights.other_light != vec3(0) ? 2 : 1); ++other) {
      vec3 to_light = other != 0 ? sky.lights.to_other : sky.lights.to_main;
      vec3 light = other != 0 ? sky.lights.other_light : sky.lights.main_light;
      float cosine = dot(direction, to_light);
      vec3 direct = light * direct_light(at, to_light);
      radiance += direct * (at.molecules * molecule_phase(cosine) +
                            at.haze * (other * haze_phase(cosine))) +
                  light * earlier_light(at, to_light) * (at.molecules + at.haze);
      glow += direct * at.haze * (1 - other);
    }
  }
  radiance += sky.lights.airglow * (1 + 1.5 * exp(-5 * z));
  imageStore(table, ivec3(here, kClearSkyLayer),
             vec4(min(radiance * sky.lights.intensity, 1e4), 1));
  // The glow is left as it is, or it would swallow the sun.
  glow *= min(sky.lights.intensity, 1.0);
  imageStore(table, ivec3(here, kSkyGlowLayer), vec4(min(glow, 1e4), 1));
}

#else

void main() {
  const float rays = 32;
  const float steps = 12;
  vec2 place = (gl_GlobalInvocationID.xy + 0.5) / imageSize(table).xy;
  float cosine = (2 * place.x - 1) * abs(2 * place.x - 1);
  vec3 to_light = vec3(sqrt(1 - cosine * cosine), 0, cosine);
  float altitude = kAirTop * place.y * place.y;
  vec3 once = vec3(0);
  vec3 again = vec3(0);
  for (float ray = 0; ray < rays; ++ray) {
    float z = 1 - (2 * ray + 1) / rays;
    vec3 direction = vec3(sqrt(1 - z * z) * vec2(cos(2.39996 * ray), sin(2.39996 * ray)), z);
    bool lands;
    float path = path_length(altitude, z, lands);
    vec3 passed = vec3(1);
    AirStep at;
    for (float i = 0; i < steps; ++i) {
      at = air_step(altitude, direction, path, i, steps, passed);
      once += (at.molecules + at.haze) * direct_light(at, to_light) / (4 * kPi);
      again += at.molecules + at.haze;
    }
    float lit = lands ? max(dot(at.up, to_light), 0.0) : 0.0;
    once += passed * sky.air.ground_color / kPi * lit * direct_light(at, to_light);
  }
  // Each further scattering keeps the same share.
  imageStore(table, ivec3(gl_GlobalInvocationID), vec4(log2(max(once / (rays - again), 1e-12)), 1));
}

#endif
