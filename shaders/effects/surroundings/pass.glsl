// What the passes that work out surroundings share.
#include "shaders/effects/projection.glsl"
#include "shaders/effects/surroundings/record.glsl"
#include "shaders/effects/surroundings/sampling.glsl"
#include "shaders/gl/fetch.glsl"
#include "shaders/gl/screen_pass.glsl"

FETCHED(first_source, rgba32ui, kFirstInputUnit)
FETCHED(second_source, rgba32ui, kSecondInputUnit)

UINT_OUTPUT(0, first_result);
UINT_OUTPUT(1, second_result);

// As the last pass left them.
Surroundings surroundings_at(ivec3 texel) {
  return unpack_surroundings(FETCH(first_source, texel),
                             LIT != 0 ? FETCH(second_source, texel) : uvec4(0));
}

void write_surroundings(ivec3 here, Surroundings s) {
  WRITE(first_result, first_texel(s));
#if LIT
  WRITE(second_result, second_texel(s));
#endif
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
