// Lights both sides of every surface in the bundles, from the environment, the sun, and the others
// as they were in the last round. A few rays do, since a pixel averages hundreds of entries.
//! option SUN 1
#include "shaders/effects/surroundings/bundles.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

// Rounds write the two halves of `bundle_light` by turns, and the last writes the first half.
layout(location = 0) uniform int rounds_left;

const int kRays = 4;

vec3 arriving(vec3 point, vec3 normal, int first_axis, int sun_axis, bool second_half) {
  Tally tally = empty_tally();
  vec3 sun = vec3(0);
  // Light that has yet to bounce again is averaged again.
  int rays = rounds_left == 0 ? kRays : kRays / 2;
  for (int i = 0; i < rays + SUN; ++i) {
    int index = i < rays ? first_axis + i : sun_axis;
    BundleAxis axis = bundle_axis(index);
    float cosine = dot(axis.forward, normal);
    Traced ray = trace_bundle(index, axis, point, normal, second_half);
    if (i == rays) {
      sun = shading.sun_irradiance * max(cosine, 0.0) / kPi *
            (settings.shadows_enabled ? ray.sky : vec3(1));
    } else {
      count_ray(tally, ray, cosine < 0 ? axis.sky_behind.rgb : axis.sky_ahead.rgb,
                axis.solid_angle * abs(cosine));
    }
  }
  return sun + diffuse_environment(normal) * tally.sky_seen / tally.sky +
         tally.light / tally.weight;
}

void main() {
  ivec3 here = ivec3(gl_GlobalInvocationID);
  select_view(here.z);
  load_shading();
  if (any(greaterThanEqual(vec2(here.xy), view.size))) return;
  int axes = int(bundle_header().axes);
  // A block of rays looks along the same axes, and so reads neighbouring lists.
  vec3 random = random3(uvec3(here.x / 2 + 1024 * (here.y / 2), here.z, rounds_left));
  int first_axis = kRays * int(random.x * (axes / kRays));
  bool reads_second = rounds_left % 2 == 0;
  Ray ray = ray_at(vec2(here.xy));

  for (uint i = first_blended(here); i != 0u; i = next_blended(i)) {
    uvec4 entry = imageLoad(blend_hits, int(i));
    if ((entry.z & kFilters) != 0u) continue;
    vec3 point = ray.origin + uintBitsToFloat(entry.w) * ray.direction;
    vec3 normal = unpack_normal(packSnorm2x16(unpackSnorm4x8(entry.z).zw));
    vec3 albedo = vec3(entry_color(entry)) / 31;
    uvec2 sides = entry.xy;
    for (int side = 0; side < 2; ++side) {
      vec3 light = arriving(point, side == 0 ? normal : -normal, first_axis, axes, reads_second);
      uint total =
          pack_radiance(unpack_radiance(side == 0 ? sides.x : sides.y) + albedo * albedo * light);
      sides = side == 0 ? uvec2(total, sides.y) : uvec2(sides.x, total);
    }
    uvec4 lights = imageLoad(bundle_light, int(i));
    imageStore(bundle_light, int(i),
               reads_second ? uvec4(sides, lights.zw) : uvec4(lights.xy, sides));
  }
}
