// What shading knows about the light. Also compiled as C++. Radiances include the exposure.
#pragma once
#include "shaders/gl/dialect.glsl"

const uint kMaxSamples = 8u;

struct Shading {
  vec3 to_sun;
  int camera_count;
  vec3 sun_irradiance;
  int light_count;
  // The axes of shadow tiles.
  vec3 sun_right;
  float shadow_tile_size;
  vec3 sun_down;
  float inverse_gamma;
  // The environment's own axes in the world. Its sky is along the third.
  mat3x4 environment_axes;
  // A gradient's radiance is the mean, plus the slope times the cosine from the sky. An image's
  // texels are multiplied by the scale.
  vec3 environment_mean;
  float environment_scale;
  vec3 environment_slope;
  float roughest_level;  // of the image; it is blurred by a lobe with an alpha of 1
  vec3 background_mean;
  float background_scale;
  vec3 background_slope;
  float background_blur;  // as a lobe's alpha
  float background_alpha;
  float background_dither;  // 1 or 0
  vec2 picture_size;        // of the whole, if strips are being drawn
  vec2 unused;
  int shared_light_count;
  float exposure;
  vec4 sample_offsets[kMaxSamples];  // from the first sample, in pixels
};

struct LightRecord {
  vec3 cell;
  int world;
  vec3 offset;
  float inverse_range;
  vec3 direction;
  float directional;  // 1 or 0
  vec3 intensity;
  float unused_1;
  // A spot's strength is the square of cone.x * cosine + cone.y, held between 0 and 1.
  vec2 cone;
  vec2 unused_2;
};

// The texels of a shadow tile at level n are 2^n metres wide. Each tile repeats this many texels of
// its neighbours, for the filter.
const int kShadowBorder = 4;
// Tiles hold depths over this many texels along the light.
CONSTANT float kShadowDepthRange = 262144.0f;
