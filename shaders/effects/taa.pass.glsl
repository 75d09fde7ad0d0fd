// Blends a frame with the view's past, which is first held to the colours now around the pixel
// (Karis 2014, Salvi 2016).
//! option REPROJECTED 1
#include "shaders/effects/compressed.glsl"
#include "shaders/effects/picture.glsl"
#include "shaders/effects/projection.glsl"
#include "shaders/gl/screen_pass.glsl"

layout(binding = kFirstInputUnit) uniform sampler2DArray velocity;
layout(binding = kSecondInputUnit) uniform sampler2DArray past;
// The least t within a pixel of each.
layout(binding = kThirdInputUnit) uniform sampler2DArray past_depth;
// Of this frame; 1 if there is no past.
layout(location = 1) uniform float weight;

FLOAT_OUTPUT(0, blended);
FLOAT_OUTPUT(1, depth);

// Catmull-Rom's filter in nine bilinear taps, so that motion does not blur.
vec4 past_at(vec2 pixel) {
  vec2 f = fract(pixel);
  mat3x2 weights = mat3x2(f * (-0.5 + f * (1 - 0.5 * f)), vec2(0), f * f * (0.5 * f - 0.5));
  weights[1] = 1 - weights[0] - weights[2];
  mat3x2 offsets = mat3x2(vec2(-1), f * (0.5 + f * (2 - 1.5 * f)) / weights[1], vec2(2));
  vec4 sum = vec4(0);
  for (int y = 0; y < 3; ++y) {
    for (int x = 0; x < 3; ++x) {
      vec2 place = place_of(floor(pixel) + vec2(offsets[x].x, offsets[y].y));
      sum += weights[x].x * weights[y].y * compress(textureLod(past, vec3(place, 0), 0));
    }
  }
  return sum;
}

void run(ivec3 here) {
  vec4 low = vec4(1);
  vec4 high = vec4(0);
  vec4 mean = vec4(0);
  vec4 squares = vec4(0);
  // An outline moves with the nearer surface.
  ivec3 nearest = here;
  float t = 1e30;
  for (int i = 0; i < 9; ++i) {
    ivec3 at = ivec3(clamp(here.xy + ivec2(i % 3, i / 3) - 1, ivec2(0), ivec2(view.size) - 1), 0);
    vec4 c = compress(texelFetch(picture, at, 0));
    low = min(low, c);
    high = max(high, c);
    mean += c / 9;
    squares += c * c / 9;
    Hit hit = hit_at(at);
    if (hit.instance != kNothing && hit.t < t) {
      t = hit.t;
      nearest = at;
    }
  }

  vec2 was = vec2(here.xy);
  bool known = weight < 1;
#if REPROJECTED
  vec4 motion = texelFetch(velocity, nearest, 0);
  was += motion.xy;
  vec4 depths = textureGather(past_depth, vec3(place_of(was), 0));
  float expected = t * motion.z;
  float slack = 0.05 * abs(expected);
  known = known && motion.w != 0 && in_picture(was) &&
          any(lessThanEqual(depths, vec4(expected + slack))) &&
          any(greaterThanEqual(depths, vec4(expected - slack)));
  vec4 deviation = sqrt(max(squares - mean * mean, 0.0));
  low = max(low, mean - 2.5 * deviation);
  high = max(min(high, mean + 2.5 * deviation), low);
#endif
  vec4 own = texelFetch(picture, here, 0);
  WRITE(blended, known ? expand(mix(clamp(past_at(was), low, high), compress(own), weight)) : own);
  WRITE(depth, vec4(t));
}
