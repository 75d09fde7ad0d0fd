// Volumetric fog. First each cell along each of a camera's grid of rays gets the radiance that its
// fog scatters toward the eye, and its optical depth.
//! option SHADOWS 1
//! option LIGHTS 1
#define FOG_CELL_ACCESS
#include "shaders/atmosphere/fog_cells.glsl"
#include "shaders/atmosphere/sunlight.glsl"
#include "shaders/lighting/lights.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

#if FOG

// A cell's light is sampled at so many points.
const float kCellSamples = 2;

// The recipient is a point in the air, and faces each light.
float distant_light_in_air(int slot, vec3 to_light) {
  recipient.normal = to_light;
  SunLevel level = sun_level(sun_map_at(slot), to_light, air_grids.shadow_coarseness);
  return hard_shadow(shadow_tiles, shading.shadow_tile_size, sun_place(level, vec2(0)), 0.0);
}

float shadow_in_air(LightRecord light, vec3 center, vec3 to_light) {
  if (DISTANT_SHADOWS != 0 && light.kind == kDirectionalLight) {
    return distant_light_in_air(light.shadow_slot, to_light);
  }
  if (LAMP_SHADOWS == 0) return 1.0;
  recipient.normal = to_light;
  choose_lamp_map(light.shadow_slot, center, to_light);
  return hard_lamp_shadow(0.0);
}

// Over a stretch of this length about the recipient. The inverse square is integrated exactly, for
// a source that is no smaller than the cell, so that a lamp's glow does not depend on the samples.
vec3 lamp_in_air(LightRecord light, vec3 direction, float stride) {
  vec3 center = to_eye_space(light.cell, light.offset);
  vec3 offset = center - recipient.position;
  if (length(offset) >= light.reach) return vec3(0);
  bool parallel = light.kind == kDirectionalLight;
  Incidence arriving = lamp_incidence(light, offset);
  vec3 to_light = arriving.to_light;
  float along = dot(offset, direction);
  float beside = sqrt(max(dot(offset, offset) - along * along, 0.0) +
                      0.25 * recipient.width * recipient.width +
                      0.5 * dot(light.half_size, light.half_size) + 1e-12);
  float inverse_square = atan(stride * beside, dot(vec2(beside, along), vec2(beside, along)) -
                                                   0.25 * stride * stride) /
                         (stride * beside);
  vec3 radiance = light.intensity * (parallel ? 1.0 : inverse_square) * arriving.share *
                  arriving.distance2 * ramp_at(light.fade, length(center)) *
                  scattering_phase(dot(direction, to_light), air.anisotropy);
  if (largest(radiance) <= 0) return vec3(0);
#if PROJECTORS
  if (light.projector_size != 0u) radiance *= projected_color(light, offset, 1.0);
#endif
  float darkness = ramp_at(light.shadow_fade, length(center));
  if (light.shadow_slot != 0 && darkness > 0) {
    radiance *= mix(1.0, shadow_in_air(light, center, to_light), darkness);
  }
  return radiance;
}

vec3 light_in_air(vec2 pixel, Sight sight, float away, float stride) {
  vec3 position = sight.origin + away * sight.direction;
  float t = away / sight.metres_a_t;
  float width = pixel_width(pixel, t) * grid_pitch(air_grids.fog_rays).y;
  recipient = Recipient(position, vec3(0, 0, 1), pixel, max(t, kNearestAirShadows * air.range),
                        width, 0.0, false, 0.0);
  vec3 light = sun_in_fog(sight.direction) * sun_share_in_air(position, 0.5 * width);
  if (SHADOWS != 0) light *= distant_light_in_air(0, shading.to_sun);
#if LIGHTS
  FOR_EACH_LISTED(0, position, number) {
    light += air.light_strength * lamp_in_air(light_at(number), sight.direction, stride);
  }
  END_LISTED(position);
#endif
  return light;
}

void main() {
  ivec3 here = ivec3(gl_GlobalInvocationID);
  if (any(greaterThanEqual(vec2(here.xy), air_grids.fog_rays))) return;
  select_view(air_grids.first_fog_camera + here.z / air_grids.fog_steps);
  load_shading();
  vec2 pixel = grid_pixel(here.xy, air_grids.fog_rays);
  Sight sight = sight_at(pixel);
  float cell = here.z % air_grids.fog_steps;
  vec2 span = air.range * vec2(fog_cell_start(cell), fog_cell_start(cell + 1));
  Fog fog = fog_along(sight, span, 2.0);
  vec3 light = vec3(0);
  float stride = (span.y - span.x) / kCellSamples;
  for (float i = 0.5; i < kCellSamples && fog.depth > 0; ++i) {
    light += light_in_air(pixel, sight, span.x + i * stride, stride) / kCellSamples;
  }
  light += ambient_in_fog(sight.direction) * ambient_share(sight.origin + span.x * sight.direction);
  fog_cells[grid_index(here.xy, here.z, air_grids.fog_rays)] =
      pack_halves(vec4(light * color_of(fog), fog.depth));
}

#else

void main() {}

#endif
