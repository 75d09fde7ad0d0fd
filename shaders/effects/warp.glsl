// The effects that move pixels.
//! option PIXELATE 1
//! option LENS_DISTORTION 1
#include "shaders/effects/picture.glsl"

// The middle of a pixel's block.
vec2 pixelate(vec2 pixel) {
  float side = settings.pixelate_block_size;
  return floor((pixel + 0.5) / side) * side + (side - 1) / 2;
}

// A barrel is enlarged until it fills the corners again.
vec2 lens_distortion(vec2 pixel) {
  vec2 center = settings.lens_distortion_center;
  vec2 offset = pixel - pixel_at(center);
  vec2 corner = max(center, 1 - center) * picture_size();
  float k = settings.lens_distortion_strength;
  return pixel_at(center) +
         offset * exp(k * dot(offset, offset) / dot(corner, corner) - max(k, 0.0));
}

// The pixel of the whole picture that a finished one shows.
vec2 source_pixel(vec2 pixel) {
  if (PIXELATE != 0) pixel = pixelate(pixel);
  if (LENS_DISTORTION != 0) pixel = lens_distortion(pixel);
  return pixel;
}
