// Rays through the whole scene, along a fixed set of axes (Hachisuka 2005). Each axis has a square
// of parallel rays, and each ray a list of all the surfaces that it crosses, in no order. So any
// point can look both ways along any axis, by reading one list.
#include "shaders/effects/common.glsl"
#include "shaders/effects/surroundings/bundle_records.glsl"
#include "shaders/geometry/blend_lists.glsl"
#include "shaders/lighting/environment.glsl"
#include "shaders/gl/shared_exponent.glsl"

// A BundleHeader, a BundleAxis for each axis and one for the sun, and then `nearest_axis`'s table.
layout(binding = kBundleAxisUnit) uniform usamplerBuffer bundle_table;
// For each entry of the lists, the radiance of its front and back: in x and y, or while they are
// being worked out, by turns in z and w.
layout(binding = kBundleLightImage, rgba32ui) uniform uimageBuffer bundle_light;

vec4 bundle_texel(int index) { return uintBitsToFloat(texelFetch(bundle_table, index)); }

BundleHeader bundle_header() {
  vec4 a = bundle_texel(0);
  vec4 b = bundle_texel(1);
  return BundleHeader(a.xyz, a.w, b.xyz, b.w);
}

BundleAxis bundle_axis(int index) {
  vec4 t[5];
  for (int i = 0; i < 5; ++i) t[i] = bundle_texel(2 + 5 * index + i);
  return BundleAxis(t[0].xyz, t[0].w, t[1].xyz, t[1].w, t[2].xyz, t[2].w, t[3], t[4]);
}

int nearest_axis(vec3 direction, int axes) {
  vec2 at = unpackSnorm2x16(pack_normal(direction)) * 0.5 + 0.5;
  ivec2 cell = min(ivec2(at * kAxisTableSide), kAxisTableSide - 1);
  return int(bundle_texel(2 + 5 * (axes + 1) + cell.y * kAxisTableSide + cell.x).x);
}

// Once it is shaded, an entry holds the direct light of its front and back; then a word with its
// normal, this flag, and a colour of 5 bits each; and its t. The colour is the root of its albedo,
// or with the flag, the stops of light that it takes from a ray that goes on through it, in fifths.
const uint kFilters = 0x8000u;

uvec3 entry_color(uvec4 entry) { return uvec3(entry.z, entry.z >> 5, entry.z >> 10) & 31u; }

struct Traced {
  vec3 sky;    // the share of the environment that arrives
  vec3 light;  // from a surface
};

// From a point relative to the bundles' centre, on a surface, to the side that `normal` is on.
// Nothing depends on the list's order, so results repeat.
Traced trace_bundle(int index, BundleAxis axis, vec3 point, vec3 normal, bool second_half) {
  float side = imageSize(blend_heads).x;
  vec2 at =
      vec2(dot(point, axis.right) / axis.texel_width, dot(point, axis.down) / axis.texel_height);
  vec2 texel = floor(at + side / 2);
  if (any(lessThan(texel, vec2(0))) || any(greaterThanEqual(texel, vec2(side)))) {
    return Traced(vec3(1), vec3(0));
  }
  // The texel's ray starts where it leaves the surface's plane, and a little later.
  vec2 shift = (texel + 0.5 - side / 2 - at) * vec2(axis.texel_width, axis.texel_height);
  float cosine = dot(normal, axis.forward);
  float way = cosine < 0 ? -1.0 : 1.0;
  float lift = 0.2 * (axis.texel_width + axis.texel_height) -
               dot(normal, shift.x * axis.right + shift.y * axis.down);
  float start = way * dot(point, axis.forward) + lift / max(abs(cosine), 0.02);

  uint first = first_blended(ivec3(texel, index));
  float nearest = 3e38;
  uint light = 0u;
  bool filtered = false;
  for (uint i = first, count = 0u; i != 0u && count < kLongestBundleList;
       i = next_blended(i), ++count) {
    uvec4 entry = imageLoad(blend_hits, int(i));
    float t = way * uintBitsToFloat(entry.w);
    if (t < start || t > nearest) continue;
    filtered = filtered || (entry.z & kFilters) != 0u;
    if ((entry.z & kFilters) != 0u) continue;
    uvec4 lights = imageLoad(bundle_light, int(i));
    uvec2 sides = second_half ? lights.zw : lights.xy;
    light = max(way > 0 ? sides.x : sides.y, t == nearest ? light : 0u);
    nearest = t;
  }
  uvec3 stops = uvec3(0);
  for (uint i = filtered ? first : 0u, count = 0u; i != 0u && count < kLongestBundleList;
       i = next_blended(i), ++count) {
    uvec4 entry = imageLoad(blend_hits, int(i));
    float t = way * uintBitsToFloat(entry.w);
    if (t >= start && t < nearest && (entry.z & kFilters) != 0u) stops += entry_color(entry);
  }
  vec3 through = exp2(vec3(stops) / -5);
  return Traced(nearest < 3e38 ? vec3(0) : through, through * unpack_radiance(light));
}

// Weighted sums over the rays of one lobe. The environment is known exactly, so rays need only tell
// what share of it arrives (Heitz et al. 2018).
struct Tally {
  vec3 sky;
  vec3 sky_seen;
  vec3 light;
  float weight;
};

Tally empty_tally() { return Tally(vec3(1e-20), vec3(1e-20), vec3(0), 1e-20); }

void count_ray(inout Tally tally, Traced ray, vec3 sky, float weight) {
  tally.sky += weight * sky;
  tally.sky_seen += weight * sky * ray.sky;
  tally.light += weight * ray.light;
  tally.weight += weight;
}
