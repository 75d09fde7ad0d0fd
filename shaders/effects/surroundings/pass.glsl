// What the passes that work out surroundings share.
#include "shaders/effects/projection.glsl"
#include "shaders/effects/surroundings/record.glsl"
#include "shaders/gl/screen_pass.glsl"

layout(binding = kFirstInputUnit) uniform usampler2DArray first_source;
layout(binding = kSecondInputUnit) uniform usampler2DArray second_source;

UINT_OUTPUT(0, first_result);
UINT_OUTPUT(1, second_result);

// As the last pass left them.
Surroundings surroundings_at(ivec3 texel) {
  return unpack_surroundings(texelFetch(first_source, texel, 0),
                             LIT != 0 ? texelFetch(second_source, texel, 0) : uvec4(0));
}

void write_surroundings(ivec3 here, Surroundings s) {
  WRITE(first_result, first_texel(s));
#if LIT
  WRITE(second_result, second_texel(s));
#endif
}

// Each pixel of a 4x4 block takes another sixteenth of the samples. In Bayer's order.
int turn_of(ivec2 pixel) {
  int mixed = pixel.x ^ pixel.y;
  return (mixed & 1) * 8 + (pixel.y & 1) * 4 + (mixed & 2) + (pixel.y >> 1 & 1);
}

// Point `index` of `count` that are spread evenly over the unit square.
vec2 spread(int index, int count) {
  return vec2((index + 0.5) / count, fract(0.31 + 0.618034 * index));
}

// A mirror direction, from the GGX distribution of normals.
vec3 mirror_sample(vec3 to_eye, vec3 normal, float alpha, vec2 random) {
  vec3 tangent = normalize(cross(normal, abs(normal.z) < 0.9 ? vec3(0, 0, 1) : vec3(1, 0, 0)));
  float slope = alpha * sqrt(random.x / (1 - random.x));
  vec3 across =
      cos(2 * kPi * random.y) * tangent + sin(2 * kPi * random.y) * cross(normal, tangent);
  return reflect(-to_eye, normalize(normal + slope * across));
}

// The surface that a pass is at.
struct Site {
  ivec3 texel;
  vec3 position;
  vec3 normal;
  vec3 to_eye;
  float pixel_width;
};

Site site_at(ivec3 here, float t, vec3 normal) {
  vec2 pixel = vec2(here.xy);
  return Site(here, point_at(pixel, t), normal, -normalize(ray_at(pixel).direction),
              max(pixel_width(pixel, t), 1e-18));
}
