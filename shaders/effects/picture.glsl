// The whole picture as the effects so far have left it: exposed radiance, premultiplied by alpha.
#include "shaders/effects/common.glsl"

layout(binding = kPictureUnit) uniform sampler2DArray picture;

vec2 picture_size() { return vec2(textureSize(picture, 0).xy); }

// From a pixel to its place, which runs from 0 to 1 across the picture, and back.
vec2 place_of(vec2 pixel) { return (pixel + 0.5) / picture_size(); }
vec2 pixel_at(vec2 place) { return place * picture_size() - 0.5; }

vec4 picture_at(vec2 pixel, int camera) {
  return textureLod(picture, vec3(place_of(pixel), camera), 0);
}

// The mean along a line of pixels. Taps are at most two pixels apart, or else dithered.
vec4 picture_along(vec2 start, vec2 span, ivec3 here) {
  const float most_taps = 48;
  float taps = clamp(ceil(length(span) / 1.5), 1.0, most_taps);
  float offset = taps < most_taps ? 0.5 : gradient_noise(vec2(here.xy));
  vec4 sum = vec4(0);
  for (float i = 0; i < taps; ++i) sum += picture_at(start + span * ((i + offset) / taps), here.z);
  return sum / taps;
}
