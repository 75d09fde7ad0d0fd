// The images of probes and of nodes' own environments: a flat memory, so that any number of any
// size take no texture unit.
#include "shaders/gl/bindings.glsl"
#include "shaders/gl/shared_exponent.glsl"
#include "shaders/lighting/directions.glsl"
#include "shaders/lighting/records.glsl"

#if PROBES || NODE_ENVIRONMENTS

layout(std430, binding = kPanoramaStorage) restrict readonly buffer Panoramas { uint panoramas[]; };

vec3 panorama_texel(int index) { return unpack_radiance(panoramas[index]); }

vec3 panorama_at(int first, int width, vec2 place) {
  vec2 at = place * vec2(width, width / 2) - 0.5;
  ivec2 low = ivec2(floor(at));
  vec2 f = at - low;
  ivec2 columns = ivec2(low.x, low.x + 1) & (width - 1);
  ivec2 rows = first + clamp(ivec2(low.y, low.y + 1), 0, width / 2 - 1) * width;
  return mix(mix(panorama_texel(rows.x + columns.x), panorama_texel(rows.x + columns.y), f.x),
             mix(panorama_texel(rows.y + columns.x), panorama_texel(rows.y + columns.y), f.x), f.y);
}

// As a lobe about a direction gathers it.
vec3 blurred_panorama(int first, int width, vec3 direction, float alpha) {
  float level = log2(clamp(alpha * width, float(kRoughestPanoramaWidth), float(width)) /
                     kRoughestPanoramaWidth);
  int finer = width >> int(level);
  int coarser = max(finer / 2, kRoughestPanoramaWidth);
  vec2 place = panorama_place(direction);
  return mix(panorama_at(first + texels_before(width, finer), finer, place),
             panorama_at(first + texels_before(width, coarser), coarser, place), fract(level));
}

#endif
