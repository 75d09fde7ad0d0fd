// The patterns that clouds are made of, which tile: a map of where they are, whose values are
// spread evenly from 0 to 1, and a volume of round billows.
#include "shaders/atmosphere/records.glsl"
#include "shaders/effects/common.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 0) writeonly uniform image2D cloud_map;
layout(binding = 1) writeonly uniform image3D billows;

vec3 lattice_random(vec3 cell, float cells) {
  return random3(uvec3(cell - cells * floor((cell + 0.5) / cells) + 100 * cells));
}

// Perlin's, with a standard deviation of a quarter.
float rolling(vec2 place, float cells) {
  vec2 f = fract(place * cells);
  vec2 eased = f * f * f * (10 + f * (6 * f - 15));
  float sum = 0;
  for (int i = 0; i < 4; ++i) {
    vec2 corner = vec2(i & 1, i >> 1);
    float angle = 2 * kPi * lattice_random(vec3(floor(place * cells) + corner, 0), cells).x;
    vec2 weight = mix(1 - eased, eased, corner);
    sum += weight.x * weight.y * dot(vec2(cos(angle), sin(angle)), f - corner);
  }
  return sum;
}

// Worley's: 1 at scattered points, falling as a dome around each.
float domes(vec3 place, float cells) {
  float nearest = 1;
  for (int i = 0; i < 27; ++i) {
    vec3 cell = floor(place * cells) + vec3(i % 3, i / 3 % 3, i / 9) - 1;
    vec3 offset = cell + lattice_random(cell, cells) - place * cells;
    nearest = min(nearest, dot(offset, offset));
  }
  return 1 - nearest;
}

void main() {
  ivec3 here = ivec3(gl_GlobalInvocationID);
  float billow = 0;
  for (float cells = 4; cells <= 16; cells *= 2) {
    billow += domes((here + 0.5) / kBillowSide, cells) * (4 / 1.75) / cells;
  }
  imageStore(billows, here, vec4(billow));

  const int tiles = kCloudMapSide / kBillowSide;
  if (here.z >= tiles * tiles) return;
  ivec2 texel = here.xy + kBillowSide * ivec2(here.z % tiles, here.z / tiles);
  const vec2 octaves[4] = {vec2(3, 0.4), vec2(7, 0.75), vec2(13, 0.45), vec2(29, 0.25)};
  float sum = 0;
  for (int i = 0; i < 4; ++i) {
    sum += octaves[i].y * rolling((texel + 0.5) / kCloudMapSide, octaves[i].x);
  }
  // The logistic curve is close to the normal distribution's.
  imageStore(cloud_map, texel, vec4(1 / (1 + exp(-1.7 * 4 * sum))));
}
