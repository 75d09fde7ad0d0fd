// The lights of a view's world that can reach a point.
//! option PROJECTORS 1
#include "shaders/geometry/views.glsl"
#include "shaders/lighting/lamp.glsl"
#include "shaders/lighting/projector.glsl"
#include "shaders/lighting/shadows.glsl"
#include "shaders/lighting/table.glsl"

// The first word of the list of lights at a point, and the end.
ivec2 listed_lights(int grid, ivec4 head, vec3 position) {
  vec3 corner = to_eye_space(lighting_floats(grid + 1).xyz, lighting_floats(grid + 2).xyz);
  vec3 cell = floor((position - corner) * intBitsToFloat(head.z));
  bool inside =
      all(greaterThanEqual(cell, vec3(0))) && all(lessThan(cell, lighting_floats(grid + 3).xyz));
  if (!inside) return ivec2(0);
  vec3 kept = lighting_floats(grid + 4).xyz;
  cell -= kept * floor((cell + 0.5) / kept);
  return lighting_words(head.y + int((cell.z * kept.y + cell.y) * kept.x + cell.x)).xy;
}

vec3 reflect_placed(LightRecord light, vec3 position, Bsdf bsdf) {
  vec3 center = to_eye_space(light.cell, light.offset);
  vec3 offset = center - position;
  if (length(offset) >= light.reach) return vec3(0);
  vec3 radiance = reflect_lamp(light, offset, bsdf) * ramp_at(light.fade, length(center));
#if PROJECTORS
  if (light.projector_size != 0u && largest(radiance) > 0) {
    radiance *= projected_color(light, offset, bsdf.cos_v);
  }
#endif
#if LAMP_SHADOWS || DISTANT_SHADOWS
  float darkness = ramp_at(light.shadow_fade, length(center));
  if (light.shadow_slot != 0 && darkness > 0 && largest(radiance) > 0) {
    radiance *= mix(1.0, lamplight(light, center), darkness);
  }
#endif
  return radiance;
}

vec3 reflect_lights(vec3 position, Bsdf bsdf) {
  // Grids are sorted by world, with those that are in every world first.
  ivec4 grids = lighting_words(0);
  int skipped = first_record_from(view.world, grids.x, kGridTexels, grids.y, grids.z) - grids.y;
  vec3 sum = vec3(0);
  for (int i = 0;; ++i) {
    int number = i < grids.y ? i : i + skipped;
    if (number >= grids.z) break;
    int grid = grids.x + number * kGridTexels;
    ivec4 head = lighting_words(grid);
    if (head.x > view.world) break;
    for (ivec2 list = listed_lights(grid, head, position); list.x < list.y; ++list.x) {
      ivec4 words = lighting_words(list.x >> 2);
      ivec2 pair = (list.x & 2) != 0 ? words.zw : words.xy;
      sum += reflect_placed(light_at((list.x & 1) != 0 ? pair.y : pair.x), position, bsdf);
    }
  }
  return sum;
}
