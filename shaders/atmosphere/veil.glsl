// All that lies between the eye and a surface or the background, for the shading pass.
//! option VOLUMETRIC_FOG 1
//! option FOG_VIEW 1
//! option STYLES 1
#include "shaders/atmosphere/sunlight.glsl"
#include "shaders/effects/projection.glsl"
#include "shaders/styles/table.glsl"

bool has_atmosphere() { return (SKY | FOG | UNDERWATER | AERIAL_PERSPECTIVE) != 0; }

#if HAS_SKY || HAS_MEDIA

#include "shaders/atmosphere/gases.glsl"
#include "shaders/atmosphere/grids.glsl"
#if FOG && VOLUMETRIC_FOG
#include "shaders/atmosphere/fog_cells.glsl"
#endif

// Before the surface that is being shaded.
Veil veil = kNoVeil;

#if HAS_MEDIA

Veil fog_veil(vec2 pixel, int camera, Sight sight, vec2 span) {
  Veil near = kNoVeil;
#if FOG && VOLUMETRIC_FOG
  near = summed_fog(pixel, camera, min(span.y / air.range, 1.0));
  span.x = min(air.range, span.y);
#endif
  Fog fog = fog_along(sight, span, 12.0);
  vec3 light = color_of(fog) * (ambient_in_fog(sight.direction) + sun_in_fog(sight.direction));
  return in_front_of(near,
                     Veil(vec3(exp(-fog.depth)), light * (fog.depth * mean_decay(fog.depth))));
}

// The air glows as the sky just above the horizon does, which is what endless air looks like.
Veil aerial_veil(Sight sight, vec2 span) {
  vec2 km = 1e-3 * (height_above(sight.origin, -air.altitude) + sight.direction.z * span);
  vec3 passed = exp((span.x - span.y) *
                    (air.molecule_density * mean_in_layer(km.x, km.y, 1 / kMoleculeHeight) +
                     air.haze_density * mean_in_layer(km.x, km.y, 1 / kHazeHeight)));
  vec3 level = normalize(vec3(sight.direction.xy + vec2(1e-6, 0), 0));
  return Veil(passed, (1 - passed) * scene_reflection(vec3(level.xy, 0.03), 0.1));
}

// Up to a distance, which is kEndless for the background.
Veil media_veil(vec2 pixel, int camera, Sight sight, float away) {
  float rise = sight.direction.z;
  float mirror = -height_above(sight.origin, air_grids.mirror_height) / max(rise, 1e-9);
  vec2 span = vec2(air_grids.is_mirrored * clamp(mirror, 0.0, away), away);
  vec2 dry = span;
#if UNDERWATER
  float depth = depth_in_water(sight.origin + span.x * sight.direction);
  bool dives = depth <= 0;
  float crossing = (dives ? rise < 0 : rise > 0) ? min(span.x + depth / rise, away) : away;
  if (dives) dry.y = crossing;
#endif
  Veil sum = kNoVeil;
  if (FOG != 0) sum = fog_veil(pixel, camera, sight, dry);
  if (AERIAL_PERSPECTIVE != 0 && dry.y < kEndless) sum = in_front_of(sum, aerial_veil(sight, dry));
#if UNDERWATER
  Veil water = water_along(sight, dives ? vec2(crossing, away) : vec2(span.x, crossing));
  Veil surface = kNoVeil;
  if (crossing < away) {
    surface = water_surface(sight, crossing, pixel_width(pixel, crossing / sight.metres_a_t));
  }
  sum = dives ? in_front_of(sum, in_front_of(surface, water))
              : in_front_of(sum, in_front_of(water, surface));
#endif
  return sum;
}

#endif

#if HAS_CLOUDS

layout(std430, binding = kCloudRayStorage) restrict readonly buffer CloudRays {
  uvec2 cloud_rays[];
};

// Radiance without the exposure, and the share of the sky that shows.
vec4 clouds_at(vec2 pixel, int camera) {
  GridPlace place = grid_place(pixel, air_grids.cloud_rays);
  int first = grid_index(place.ray, camera, air_grids.cloud_rays);
  int row = int(air_grids.cloud_rays.x);
  return GRID_VALUE(cloud_rays, first, row, place.share);
}

// A surface within the layer is hidden by the part of it that lies in front.
Veil cloud_veil(vec2 pixel, int camera, Sight sight, float away) {
  vec2 span = span_in_clouds(height_above(sight.origin, sky.clouds.base), sight.direction.z);
  if (span.y <= span.x || away <= span.x) return kNoVeil;
  vec4 clouds = clouds_at(pixel, camera);
  float share = min((away - span.x) / min(span.y - span.x, 4 * sky.clouds.thickness), 1.0);
  float passed = exp2(share * log2(max(clouds.a, 1e-5)));
  return Veil(vec3(passed),
              clouds.rgb * (shading.environment_scale * (1 - passed) / max(1 - clouds.a, 1e-3)));
}

#endif

void find_veil(vec2 pixel, int camera, Hit hit) {
  Sight sight = sight_at(pixel);
  float away = clamp(hit.t * sight.metres_a_t, 0.0, 0.5 * kEndless);
  Veil sum = kNoVeil;
#if HAS_MEDIA
  sum = media_veil(pixel, camera, sight, away);
#endif
#if HAS_CLOUDS
  sum = in_front_of(sum, cloud_veil(pixel, camera, sight, away));
#endif
  // An exact colour stays exact.
  veil = STYLES != 0 && (flags_at(hit.instance) & kExactColor) != 0u ? kNoVeil : sum;
}

// A surface's radiance at the eye. The share of it that lets light pass leaves its veil to what
// lies behind, whose own veil starts at the eye too.
vec3 veiled(vec3 radiance, vec3 passed) {
  return veil.passed * radiance + veil.added * (1 - passed);
}

#if HAS_SKY
#include "shaders/atmosphere/heavens.glsl"

// Sharper than its panorama, which has only the land to add.
vec3 sharp_sky(vec2 pixel, int camera, vec3 direction, vec3 land) {
  float width = max(distance(direction, sight_at(pixel + vec2(0, 1)).direction), 1e-5);
  vec3 radiance = shading.background_scale * (clear_sky(direction) + heavens(direction, width));
  radiance = mix(land, radiance, smoothstep(-0.03, 0.0, direction.z));
#if HAS_CLOUDS
  vec4 clouds = clouds_at(pixel, camera);
  radiance = radiance * clouds.a + shading.background_scale * clouds.rgb;
#endif
  return radiance;
}
#endif

vec3 veiled_background(vec2 pixel, int camera) {
  Sight sight = sight_at(pixel);
  vec3 radiance = background(sight.direction, 0);
#if HAS_SKY
  if (shading.background_scale > 0 && shading.background_blur == 0) {
    radiance = sharp_sky(pixel, camera, sight.direction, radiance);
  }
#endif
#if HAS_MEDIA
  Veil all = media_veil(pixel, camera, sight, kEndless);
  radiance = all.added + all.passed * radiance;
#endif
  return radiance;
}

// Light as it reaches the eye through the veil, as it was before that. The veil is laid over it
// again with the rest of the surface's light.
vec3 unveiled(vec3 radiance) { return (radiance - veil.added) / max(veil.passed, 1e-6); }

#if FOG && FOG_VIEW
vec3 fog_view(vec2 pixel, int camera, Hit hit) {
  Sight sight = sight_at(pixel);
  float away = hit.instance == kNothing ? kEndless : max(hit.t * sight.metres_a_t, 0.0);
  Veil all = media_veil(pixel, camera, sight, away);
  if (air_grids.fog_view != 1) return air_grids.fog_view == 0 ? all.passed : all.added;
  if (hit.instance == kNothing) return vec3(0);
  return vec3(
      1 - exp(-10 * fog_along(sight, away * vec2(0.99, 1), 1.0).depth / max(0.01 * away, 1e-9)));
}
#endif

#else

void find_veil(vec2 pixel, int camera, Hit hit) {}

vec3 veiled(vec3 radiance, vec3 passed) { return radiance; }

vec3 unveiled(vec3 radiance) { return radiance; }

vec3 veiled_background(vec2 pixel, int camera) {
  return background(normalize(ray_at(pixel).direction), 0);
}

#endif
