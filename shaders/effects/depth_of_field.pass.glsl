// Each pixel gathers from those whose hexagons cover it, in two layers: what is in front of the
// sharp band spreads over everything, and the rest spreads over nothing that is sharper.
#include "shaders/effects/picture.glsl"
#include "shaders/gl/screen_pass.glsl"

layout(binding = kFirstInputUnit) uniform sampler2DArray defocus;
layout(binding = kSecondInputUnit) uniform sampler2DArray nearest_in_tile;

FLOAT_OUTPUT(0, blurred);

struct Gathered {
  vec4 sum;
  float weight;
};

// The corner's distance, of the hexagon that has this offset on its outline.
float hexagon_radius(vec2 offset) {
  vec2 p = abs(offset);
  return max(p.y * 1.154701, p.x + p.y * 0.577350);
}

// Within `reach`, by single pixels or by squares of four.
Gathered gather(ivec3 here, float own, bool front, float reach, bool coarse) {
  Gathered g = Gathered(vec4(0), 0);
  float stride = coarse ? 2.0 : 1.0;
  float shift = coarse ? 0.5 : 0.0;
  // All pixels see the same squares, or neighbours would differ in a grid of dots.
  float edge = reach + 0.49 * stride;
  vec2 first = stride * ceil((vec2(here.xy) - edge - shift) / stride) + shift - vec2(here.xy);
  for (float y = first.y; y <= edge; y += stride) {
    for (float x = first.x; x <= edge; x += stride) {
      vec2 pixel = vec2(here.xy) + vec2(x, y);
      vec4 four = textureGather(defocus, vec3(place_of(pixel + 0.5 - shift), here.z));
      float other = coarse ? min(min(four.x, four.y), min(four.z, four.w)) : four.w;
      if (front != (other < -0.5)) continue;
      // What a blurred foreground hides is guessed from whatever shows around it.
      float radius = front ? -other : own < -0.5 ? -own : min(other, own);
      radius = max(radius, 0.5 * stride);
      float covers = clamp((radius - hexagon_radius(vec2(x, y))) / stride + 0.5, 0.0, 1.0);
      float weight = covers * stride * stride / (2.598 * (radius * radius + stride * stride / 12));
      g.sum += weight * picture_at(pixel, here.z);
      g.weight += weight;
    }
  }
  return g;
}

void run(ivec3 here) {
  float own = texelFetch(defocus, here, 0).x;
  vec4 color = texelFetch(picture, here, 0);
  Gathered back = Gathered(color, 1);
  if (abs(own) > 0.5) back = gather(here, own, false, abs(own), abs(own) > 4);
  if (back.weight > 0) color = back.sum / back.weight;

  float reach = -texelFetch(nearest_in_tile, ivec3(here.xy / kTileSide, here.z), 0).x;
  if (reach > 0.5) {
    Gathered front = gather(here, own, true, reach, reach > 4);
    float cover = back.weight > 0 ? min(front.weight, 1.0) : 1.0;
    if (front.weight > 0) color = mix(color, front.sum / front.weight, cover);
  }
  WRITE(blurred, color);
}
