// Where a surface is cut away or fades, beyond its alpha.
//! option FADES 1
#include "shaders/materials/finish.glsl"
#include "shaders/materials/table.glsl"
#include "shaders/materials/tangents.glsl"

// From 0 to 1, and evenly spread over a pixel's samples; one half for a lone one.
float sample_rank() { return fract(view.jitter.x + 0.5); }

// Noise that sticks to the instance, in cells of about a pixel (Wyman and McGuire 2017).
float hashed_threshold(Surface surface) {
  mat2x3 steps = steps_on_plane(surface.pixel, surface.hit.t, surface.normal);
  float cell = exp2(floor(log2(max(min(length(steps[0]), length(steps[1])), 1e-20))));
  // The offset keeps flat faces off the cells' walls.
  ivec3 place = ivec3(floor(solid_place(surface, false).position / cell + 0.37));
  return max(fract(0.5 * lattice_value(place) + sample_rank()), 1e-6);
}

// The least alpha with which a masked surface covers this sample.
float mask_threshold(DrawRecord draw, Surface surface, float cutoff) {
  if ((draw.state & kHashed) != 0) return hashed_threshold(surface);
  if ((draw.state & kCoversByAlpha) == 0) return cutoff;
  float rank = 2 * sample_rank();
  return rank < 1 ? rank * cutoff : mix(cutoff, 1.0, rank - 1);
}

uint fade_mode(DrawRecord draw) { return draw.state >> kFadeShift & 3u; }

// The range's ends may be in either order.
float distance_share(DrawRecord draw, vec3 position) {
  float span = draw.fade_range.x - draw.fade_range.y;
  float share = (length(position) - draw.fade_range.y) / (span != 0 ? span : -1e-20);
  return smoothstep(0.0, 1.0, share);
}

// For a camera. Shadows do not depend on where that is, and are cast by every face.
bool is_cut_away(DrawRecord draw, Surface surface) {
  if ((draw.state & kBackOnly) != 0 && surface.side > 0) return true;
  if (fade_mode(draw) < kPixelDither) return false;
  vec3 position = fade_mode(draw) == kObjectDither ? origin_of(instance_at(surface.hit.instance))
                                                   : surface.position;
  // Interleaved gradient noise (Jimenez 2014).
  vec2 pixel = surface.pixel + vec2(0, view.top_row);
  float noise = 52.9829189 * fract(dot(pixel, vec2(0.06711056, 0.00583715)));
  return distance_share(draw, position) <= fract(noise + sample_rank());
}

// Multiplies alpha. `behind` is the depth of the opaque surface, or 0 for none.
float fade_share(DrawRecord draw, Surface surface, float behind) {
  float share = fade_mode(draw) == kPixelAlpha ? distance_share(draw, surface.position) : 1.0;
  if (draw.proximity == 0 || behind == 0) return share;
  return share * smoothstep(0.0, draw.proximity, abs(behind - surface.hit.t));
}
