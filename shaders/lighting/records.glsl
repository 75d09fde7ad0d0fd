// What shading knows about the light. Also compiled as C++. Radiances include the exposure.
#pragma once
#include "shaders/gl/dialect.glsl"

const uint kMaxSamples = 8u;

struct Shading {
  vec3 to_sun;
  int camera_count;
  vec3 sun_irradiance;
  int shadow_samples;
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
  // Of the surroundings: where those of each camera's blended surfaces begin, or 0.
  int first_blended_layer;
  float unused;
  float lamp_shadow_size;
  float exposure;
  vec4 sample_offsets[kMaxSamples];  // from the first sample, in pixels
};

// Numbered as LightKind.
const uint kPointLight = 0u;
const uint kSpotLight = 1u;
const uint kDirectionalLight = 2u;
const uint kRectangleLight = 3u;
const uint kDiscLight = 4u;

struct LightRecord {
  vec3 cell;
  uint kind;
  vec3 offset;
  float reach;  // it gives nothing beyond this distance
  vec3 direction;
  float inverse_range;
  vec3 intensity;
  int shadow_slot;  // 0 for none
  // A spot's strength is the square of cone.x * cosine + cone.y, held between 0 and 1.
  vec2 cone;
  // So are these lines, not squared, of the distance to the eye.
  vec2 fade;
  vec2 shadow_fade;
  // Of the source: a rectangle, a disc or a bulb; of a directional light, at a distance of 1.
  vec2 half_size;
  vec3 right;
  float unused;
  uint projector_texel;
  uint projector_size;  // as a MapRecord's; 0 for none
  vec2 projector_scale;
};

const int kLightTexels = 8;

// The lighting table is all that shading looks up, in texels of four words. It starts with three:
//   the first grid, the grids that are in every world, and all grids;
//   the first probe and their count, and the first node environment and their count;
//   where the decals begin: see shaders/decals/records.glsl.
// Each of those lists is sorted by the first word of its records. The lights' records come next.
// The shadow pages of the cameras being shaded come last.
const int kLightingHeaderTexels = 3;
const int kDecalHeaderTexel = 2;

// Lights of one world and about one reach. A cell's texel has the first word of its list of lights,
// and the end. Cells past `kept` wrap around, so that empty space takes no memory.
struct LightGrid {
  int world;
  int first_cell;
  float cells_a_metre;
  float unused_1;
  vec3 cell;
  float unused_2;
  vec3 offset;
  float unused_3;
  vec3 count;
  float unused_4;
  vec3 kept;
  float unused_5;
};

const int kGridTexels = 5;

// A chain of equirectangular images in the panorama memory, each half as wide as the one before.
// The last has this width, and is blurred by a lobe with an alpha of 1.
const int kRoughestPanoramaWidth = 16;
// An environment's chain is followed by its mean over a cosine lobe.
const int kIrradianceWidth = 128;

// The texels of a chain that come before the image of this width.
SHARED int texels_before(int chain_width, int width) {
  return (chain_width * chain_width - width * width) / 3 * 2;
}

struct ProbeRecord {
  int world;
  int first_texel;
  int width;
  float strength;
  vec3 cell;
  float inverse_range;
  vec3 offset;
  float has_box;  // 1 or 0
  // Takes an offset from the probe, with a fourth component of 1, on the left, to where the box
  // fills -1 to 1.
  mat3x4 to_box;
};

const int kProbeTexels = 6;

struct NodeEnvironment {
  int node;  // its slot, which is also its StyleRecord's number
  int first_texel;
  int width;
  float scale;
};

struct Ground {
  // Of its height.
  float cell;
  float offset;
  float strength;
  float blur;
};

const int kLampShadowUnit = 48;
const int kReflectionUnit = 49;
const int kGroundBlock = 10;

// Before a camera's first shadow page lie its slots, backwards: the sun's, and then one for each
// light with shadows. sun_shadows.glsl and lamp_shadows.glsl say what they hold.
const int kSlotTexels = 3;
// A soft shadow reads this many texels to each side at its own level, and as many of a level that
// is coarser by kWideLevels.
CONSTANT float kNarrowPenumbra = 32.0f;
const int kWideLevels = 3;
CONSTANT float kWidestPenumbra = 256.0f;
// It looks for casters a little farther than they can matter, so as to miss none.
CONSTANT float kSearchMargin = 1.25f;
// A lamp's is as wide as that of a caster a third of the way from it, at most.
CONSTANT float kWidestLampScale = 2.0f;

// The texels of a shadow tile at level n are 2^n metres wide. Each tile repeats this many texels of
// its neighbours, for the filter.
const int kShadowBorder = 4;
// Tiles hold depths over this many texels along the light.
CONSTANT float kShadowDepthRange = 262144.0f;
