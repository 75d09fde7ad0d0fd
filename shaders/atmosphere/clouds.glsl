// The shape of the clouds, and the light that a ray gathers from them. A point among them is its
// place in their pattern, in metres, and its height above their base.
#include "shaders/gl/bindings.glsl"

layout(binding = kEnvironmentUnit) uniform sampler2DArray environment_image;

#include "shaders/atmosphere/clear_sky.glsl"
#include "shaders/atmosphere/cloud_layer.glsl"

layout(binding = kCloudMapUnit) uniform sampler2D cloud_map;
layout(binding = kBillowUnit) uniform sampler3D billows;

// The mean of the billows' values.
const float kMeanBillow = 0.7;

// Shifts the pattern so that, by default, the origin starts out in the sun.
const vec3 kFirstGap = vec3(-0.488, 0.434, 0);

// About how far inside a cloud a point is, in metres; negative outside.
float depth_in_cloud(vec3 p) {
  CloudLayer layer = sky.clouds;
  vec3 place = p * cloud_periods_a_metre() + kFirstGap;
  float cover = layer.coverage;
  float height = p.z / layer.thickness;
  // The ends leave room for the billows, so that 0 is clear and 1 has no gap.
  float threshold = 1 - cover - 0.4 * exp(30 * (cover - 1)) + 0.3 * exp(-30 * cover);
  float excess = textureLod(cloud_map, place.xy + sky.clouds.shape_shift, 0).r - threshold;
  float billow = textureLod(billows, 8 * place, 0).r - kMeanBillow;
  float unit = min(layer.size, 2 * layer.thickness);
  float heap =
      0.45 * unit * (excess + 0.02 - 0.42 * height * height + billow * (0.5 + 0.5 * height));
  float base = p.z + 0.16 * unit * (billow - 0.2);
  return min(heap, min(base, layer.thickness - p.z + 0.3 * unit * (billow - 0.3)));
}

// The distance over which a cloud's edge thickens.
float cloud_edge() { return 0.04 * min(sky.clouds.size, 2 * sky.clouds.thickness); }

float cloud_density(float depth) {
  return sky.clouds.extinction * clamp(depth / cloud_edge(), 0.0, 1.0);
}

// The clear sky's mean radiance, as level ground gathers it.
vec3 mean_clear_sky() {
  vec2 toward = 0.85 * normalize(sky.lights.to_main.xy + vec2(1e-6, 0));
  return 0.3 * clear_sky(vec3(0, 0, 1)) +
         0.35 * (clear_sky(vec3(toward.y, -toward.x, 0.5)) + clear_sky(vec3(-toward, 0.5)));
}

float overcast_share() { return sky.clouds.coverage * sky.clouds.coverage * sky.clouds.coverage; }

// The radiance of light that has diffused to an optical depth from the lit side.
vec3 diffused_light(float depth, float height, vec3 ambient) {
  float slant = mix(1.0, max(sky.lights.to_main.z, 0.0) + 0.15, overcast_share());
  // Under a closed layer the eye takes the light for white, or a little cool.
  vec3 light =
      mix(sky.clouds.light, dot(sky.clouds.light, vec3(0.3, 0.5, 0.2)) * vec3(0.94, 1, 1.1),
          0.75 * overcast_share());
  return light * (0.3 * slant / (1 + 0.2 * depth)) +
         mix(ambient, vec3(dot(ambient, vec3(0.3, 0.5, 0.2))), 0.3 + 0.5 * overcast_share()) *
             ((0.75 + 0.35 * height) / (1 + 0.03 * depth * overcast_share()));
}

// The colour into which distant clouds fade.
vec3 cloud_haze(vec3 direction, vec3 ambient) {
  vec3 grey = diffused_light(0.4 * sky.clouds.extinction * sky.clouds.thickness, 0.0, ambient);
  return mix(clear_sky(direction), grey, overcast_share());
}

// Radiance, and the share of the sky that shows, where the layer meets the horizon.
vec4 clouds_on_horizon(vec3 haze) {
  float opacity = sky.clouds.coverage * sky.clouds.coverage *
                  (1 - exp(-sky.clouds.extinction * sky.clouds.thickness));
  return vec4(haze * opacity, 1 - opacity);
}

float depth_toward_light(vec3 p) {
  float depth = 0;
  for (float reach = 0.04; reach < 1; reach *= 3.5) {
    float metres = reach * sky.clouds.thickness;
    depth += 1.3 * metres * cloud_density(depth_in_cloud(p + sky.lights.to_main * metres));
  }
  return depth;
}

// Radiance, and the share of what is beyond that shows. `jitter` is from 0 to 1.
vec4 march_clouds(vec3 start, vec3 direction, float steps, float jitter) {
  vec3 ambient = mean_clear_sky();
  vec3 haze = cloud_haze(direction, ambient);
  vec4 horizon = clouds_on_horizon(haze);
  vec2 span = span_in_clouds(start.z, direction.z);
  if (span.y <= span.x) {
    bool hugs_horizon = start.z < 0 && direction.z < 0;
    return mix(vec4(0, 0, 0, 1), horizon, hugs_horizon ? smoothstep(-0.03, 0.0, direction.z) : 0.0);
  }
  float farthest = 3 / sky.clouds.haze_rate;
  float cosine = dot(direction, sky.lights.to_main);
  float phase = 0.5 * scattering_phase(cosine, 0.75) + 0.03;
  vec4 sum = vec4(0, 0, 0, 1);
  float t = span.x;
  float end = min(span.y, farthest);
  for (float i = 0; i < 4 * steps && t < end && sum.a > 0.01; ++i) {
    float fine = max(0.6 * sky.clouds.thickness, 0.15 * t) / steps;
    vec3 p = start + direction * (t + fine * jitter);
    float depth = depth_in_cloud(p);
    if (depth <= -0.5 * cloud_edge()) {
      t += max(fine, -1.2 * depth);
      continue;
    }
    t += fine;
    float wisp = textureLod(billows, 40 * cloud_periods_a_metre() * p, 0).r - kMeanBillow;
    float opacity = 1 - exp(-fine * cloud_density(depth + 2.5 * cloud_edge() * (wisp - 0.1)));
    if (opacity == 0) continue;
    // The samples toward the light all lie within a closed layer, whose folds would not show.
    float folds =
        textureLod(billows, 5 * cloud_periods_a_metre() * vec3(p.xy, 0), 0).r - kMeanBillow;
    float shade = depth_toward_light(p) * exp2(overcast_share() * (5 * folds + wisp));
    vec3 light = sky.clouds.light * (phase * exp(-0.5 * shade)) +
                 diffused_light(shade, p.z / sky.clouds.thickness, ambient);
    sum.rgb += sum.a * opacity * mix(haze, light, exp(-t * sky.clouds.haze_rate));
    sum.a *= 1 - opacity;
  }
  // What the march left out is as on the horizon. The sun would show through the least remainder.
  float left = t < span.y ? 1.0 : smoothstep(0.5 * farthest, farthest, t);
  vec4 rest = mix(vec4(0, 0, 0, 1), horizon, left);
  sum = vec4(sum.rgb + sum.a * rest.rgb, sum.a * rest.a);
  float passed = max(sum.a - 0.01, 0.0) / 0.99;
  return vec4(sum.rgb * (1 - passed) / max(1 - sum.a, 1e-6), passed);
}
