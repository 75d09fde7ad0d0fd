// The fog along a ray: how much there is, and how it is lit where nothing shades it.
#include "shaders/atmosphere/noise.glsl"
#include "shaders/atmosphere/optics.glsl"
#include "shaders/atmosphere/sight.glsl"
#include "shaders/lighting/environment.glsl"

layout(std140, binding = kAirBlock) uniform AirBlock { Air air; };

struct Fog {
  float depth;  // optical
  // The colours of its parts, summed with the weights by which they show, and the sum of those.
  vec4 color;
};

vec3 color_of(Fog fog) { return fog.color.rgb / max(fog.color.a, 1e-30); }

#if FOG_VOLUMES

layout(std430, binding = kFogVolumeStorage) restrict readonly buffer FogVolumes {
  FogVolume fog_volumes[];
};

// The density, and a brightness that stands for the shade among the billows.
vec2 fog_in_ball(vec3 p, FogVolume volume) {
  vec3 cell = p * volume.noise_scale - volume.drift;
  float noise =
      0.6 * smooth_noise(cell, volume.seed) + 0.4 * smooth_noise(2 * cell + 0.5, ~volume.seed);
  float billow = volume.noise * (2 * smoothstep(0.3, 0.7, noise) - 1);
  // Hollows eat into the edge.
  float inside = 1 - length(p) + 0.35 * min(billow - 0.3 * volume.noise, 0.0) * length(p);
  float edge = clamp(inside / max(volume.edge_fade, 1e-4), 0.0, 1.0);
  return vec2(edge * edge * (3 - 2 * edge) * (1 + billow),
              1 + 0.45 * volume.noise * p.z + 0.25 * billow);
}

// Each hides the others by its opacity alone, and `haze` by how much of that lies before it.
void add_volume(inout Fog fog, int index, Sight sight, vec2 span, float steps, float haze) {
  mat3 to_ball = mat3(fog_volumes[index].to_ball);
  vec3 origin =
      (sight.origin - to_eye_space(fog_volumes[index].cell, fog_volumes[index].offset)) * to_ball;
  vec3 along = sight.direction * to_ball;
  float middle = -dot(origin, along) / dot(along, along);
  vec3 nearest = origin + middle * along;
  float reach = sqrt(max(1 - dot(nearest, nearest), 0.0) / dot(along, along));
  float from = max(span.x - middle, -reach);
  float stride = (min(span.y - middle, reach) - from) / steps;
  if (!(stride > 0)) return;

  FogVolume volume = fog_volumes[index];
  float depth = 0;
  float shown = 0;
  for (float i = 0.5; i < steps; ++i) {
    vec2 here = fog_in_ball(nearest + (from + i * stride) * along, volume);
    float slice = here.x * stride * volume.density;
    shown += exp(-depth) * slice * mean_decay(slice) * here.y;
    depth += slice;
  }
  fog.depth += depth;
  float before = exp(-haze * (middle + from - span.x));
  // What lies behind it shows less.
  fog.color *= 1 - (haze > 0 ? before * (1 - exp(-depth)) : 0.0);
  fog.color += before * vec4(volume.color * shown, depth * mean_decay(depth));
}

// The first volume of the view's world, or of a later one.
int first_own_volume() {
  int low = air.shared_volumes;
  for (int high = air.volumes; low < high;) {
    int middle = (low + high) / 2;
    if (fog_volumes[middle].world < view.world) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

#endif

// The optical depth between two distances, without the volumes.
float open_fog_depth(Sight sight, vec2 span) {
  float rise = sight.direction.z;
  float top = rise > 0 ? air.fog_depth / max(rise, 1e-12) : kEndless;
  vec2 heights = height_above(sight.origin, air.ground_height) + rise * span;
  return air.fog_density * max(min(span.y, top) - span.x, 0.0) +
         air.ground_density * (span.y - span.x) *
             mean_in_layer(heights.x, heights.y, air.ground_rate) +
         air.mist_density * max(min(span.y, air.range) - span.x, 0.0);
}

// With them. A volume's billows are sampled so many times.
Fog fog_along(Sight sight, vec2 span, float steps) {
  float depth = open_fog_depth(sight, span);
  Fog fog = Fog(depth, vec4(air.fog_color, 1) * (depth * mean_decay(depth)));
#if FOG_VOLUMES
  int skipped = first_own_volume() - air.shared_volumes;
  for (int i = 0;; ++i) {
    int index = i < air.shared_volumes ? i : i + skipped;
    if (index >= air.volumes || fog_volumes[index].world > view.world) break;
    add_volume(fog, index, sight, span, steps, air.fog_density + air.mist_density);
  }
#endif
  return fog;
}

// The light in fog that no shadow takes: the environment's, and the sun's once it has been
// scattered many times. Droplets scatter forward, so it comes from ahead and above, and they mix
// its colours.
vec3 ambient_in_fog(vec3 direction) {
  vec3 ambient = scene_radiance(normalize(vec3(direction.xy, 0.8)));
  ambient = mix(ambient, vec3(dot(ambient, vec3(0.3, 0.5, 0.2))), 0.4);
  if (SUN != 0) ambient += shading.sun_irradiance * (0.06 * max(shading.to_sun.z, 0.0));
  return ambient * air.ambient_strength;
}

vec3 sun_in_fog(vec3 direction) {
  if (SUN == 0) return vec3(0);
  return shading.sun_irradiance *
         (air.sun_strength * scattering_phase(dot(direction, shading.to_sun), air.anisotropy));
}
