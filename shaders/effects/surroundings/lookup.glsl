// How shading finds and applies a surface's surroundings, which were worked out for one sample of
// each pixel of the whole picture.
//! option SURROUNDINGS 1
#include "shaders/effects/surroundings/record.glsl"
#include "shaders/geometry/hit.glsl"

#if SURROUNDINGS

layout(binding = kFirstSurroundingsImage, rgba32ui) readonly uniform uimage2DArray first_around;
layout(binding = kSecondSurroundingsImage, rgba32ui) readonly uniform uimage2DArray second_around;

// Of the surface that is being shaded, and the alpha of the lobe that its reflection is for.
Surroundings around;
float around_alpha;

const float kUnrelated = 2;

float unlikeness(uvec4 texel, float t, vec3 normal, float tolerance) {
  Surroundings other = unpack_surroundings(texel, uvec4(0));
  float unlike = abs(other.t - t) / tolerance + 1 - dot(other.normal, normal);
  return other.normal != vec3(0) && unlike < kUnrelated ? unlike : kUnrelated;
}

// Those of the pixel itself, or else of the neighbour whose surface is most like this one. A
// surface that none of them sees is alone, unless it takes the pixel's `anyway`.
Surroundings find_surroundings(vec2 pixel, int layer, float t, vec3 normal, vec2 whole_size,
                               bool anyway) {
  ivec2 size = imageSize(first_around).xy;
  vec2 scale = vec2(size) / whole_size;
  ivec2 middle = ivec2((pixel + vec2(0.5, view.top_row + 0.5)) * scale);
  Ray ray = ray_at(pixel);
  Ray next = ray_at(pixel + vec2(0, 1));
  float width = distance(ray.origin + t * ray.direction, next.origin + t * next.direction);
  float tolerance = 4 * width / (scale.y * max(abs(dot(normal, ray.direction)), 0.02));

  ivec3 best = ivec3(clamp(middle, ivec2(0), size - 1), layer);
  uvec4 texel = imageLoad(first_around, best);
  float least = unlikeness(texel, t, normal, tolerance);
  int i = 0;
  if (least > 0.4) {
    do {
      // The sides, and then the corners.
      int place = int(0x86207531u >> 4 * i & 15u);
      ivec3 at = ivec3(clamp(middle + ivec2(place % 3, place / 3) - 1, ivec2(0), size - 1), layer);
      uvec4 other = imageLoad(first_around, at);
      float unlike = unlikeness(other, t, normal, tolerance);
      if (unlike >= least) continue;
      least = unlike;
      best = at;
      texel = other;
    } while (++i < 8 && least > 0.4);
  }
  if (least >= kUnrelated && !anyway) return kAlone;
  Surroundings s = unpack_surroundings(texel, LIT != 0 ? imageLoad(second_around, best) : uvec4(0));
#if BLENDING && LIT
  if (least >= kUnrelated) {
    // Another surface's mirror image would be in the wrong place.
    s.clear = s.open;
    s.mirrored = s.bounce;
  }
#endif
  return s;
}

// What becomes of the environment's mean radiance over a cosine lobe.
vec3 surrounded_irradiance(vec3 sky) {
  return max(sky * around.open + around.bounce, 0.0) * around.unoccluded;
}

// And over a mirror lobe. A smooth one is hidden less than the whole sky is (Lagarde and de
// Rousiers 2014), and one that is rougher than was traced takes after the cosine lobe.
vec3 surrounded_reflection(vec3 sky, float cos_v, float alpha) {
  float share = around.unoccluded;
  share = clamp(pow(max(cos_v, 0.0) + share + 1e-6, exp2(-16 * alpha - 1)) - 1 + share, 0.0, 1.0);
  if (alpha > around_alpha + 0.02) return max(sky * around.open + around.bounce, 0.0) * share;
  return sky * around.clear * share + around.mirrored;
}

#endif
