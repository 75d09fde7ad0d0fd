// What the device knows about the sky, fog and water. Also compiled as C++.
#pragma once
#include "shaders/gl/dialect.glsl"

// Radiances and irradiances of the sky lack the exposure.
struct ClearAir {
  vec3 ground_color;
  float haze;
};

struct SkyLights {
  // The main light is the sun or, at night, the moon. Irradiances are those above the air.
  vec3 to_main;
  float altitude;  // of the scene, in km
  vec3 main_light;
  float intensity;
  vec3 to_other;
  float unused_1;
  vec3 other_light;
  float unused_2;
  vec3 airglow;
  float unused_3;
  vec3 on_ground;  // the main light's irradiance on level ground, under any clouds
  float unused_4;
};

struct CloudLayer {
  vec3 light;  // the main light's irradiance up there
  float extinction;
  vec2 shape_shift;  // of the seed, in periods
  float base;
  float thickness;
  float size;
  float coverage;
  float steps;
  float haze_rate;  // at which distant clouds fade, in a metre
  float shadow_strength;
  float mean_sunlight;  // the share that the shading block's sun already lacks the rest of
  int shadow_side;
  float unused;
};

struct Sky {
  ClearAir air;
  SkyLights lights;
  CloudLayer clouds;
  // How far the clouds have drifted, in periods: now, and as the panorama has it.
  vec2 drift;
  vec2 panorama_drift;
  // Each disc's direction and angular radius, and its irradiance at the scene.
  vec4 sun;
  vec4 moon;
  vec3 sun_irradiance;
  float stars;
  vec3 moon_irradiance;
  uint seed;
  mat3x4 star_axes;
};

// The clouds repeat after so many times their size.
CONSTANT float kCloudPeriod = 12.0f;
const int kCloudMapSide = 256;
const int kBillowSide = 64;

// The layers of the sky's environment image. The first is the panorama that lights the scene. One
// level of the others holds the clear sky, with rows that crowd toward the horizon: all but the
// haze's glow around the main light, and that glow without its phase function.
const int kClearSkyLayer = 1;
const int kSkyGlowLayer = 2;
const int kClearSkyWidth = 128;

// Densities are coefficients of extinction, in a metre.
struct Air {
  vec3 fog_color;
  float fog_density;
  float fog_depth;
  float ground_density;
  float ground_height;
  float ground_rate;
  float anisotropy;
  float sun_strength;
  float light_strength;
  float ambient_strength;
  float mist_density;
  float range;
  int shared_volumes;  // those in every world, which come first
  int volumes;
  vec3 molecule_density;  // at the sea
  float haze_density;
  vec3 water_density;
  float water_height;
  vec3 water_tint;
  float caustic_strength;
  float caustics_a_metre;
  float wave_phase;  // in cells of noise
  uint wave_seed;
  float altitude;
  vec3 unused;
  float dimming;
};

struct FogVolume {
  vec3 cell;
  int world;
  vec3 offset;
  float density;
  mat3x4 to_ball;  // from an offset, on the left, to where the volume has a radius of 1
  vec3 color;
  float edge_fade;
  vec3 drift;  // in cells of noise
  float noise;
  float noise_scale;
  uint seed;
  vec2 unused;
};

// Clouds and volumetric fog are worked out along a grid of rays, whose corners are the picture's.
struct AirGrids {
  vec2 cloud_rays;
  vec2 fog_rays;
  int fog_steps;
  int first_fog_camera;
  int shadow_coarseness;  // how many levels coarser than a surface's the air's shadow tiles are
  int fog_view;           // from 0, in the order of DebugView
  // In the ground's mirror, rays start at this height.
  float mirror_height;
  float is_mirrored;  // 1 or 0
  vec2 unused;
};

// Air nearer than this share of the range takes the shadow level of that depth.
CONSTANT float kNearestAirShadows = 0.125f;
// Noise repeats after so many cells.
CONSTANT float kNoisePeriod = 256.0f;

const int kSkyBlock = 20;
const int kAirBlock = 21;
const int kAirGridBlock = 22;
const int kCloudRayStorage = 30;
const int kCloudShadowStorage = 31;
const int kFogCellStorage = 32;
const int kFogVolumeStorage = 33;
const int kCloudMapUnit = 60;
const int kBillowUnit = 61;
const int kSkyInputUnit = 62;
