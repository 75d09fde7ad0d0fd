// What lies on a surface: decals, and then water and snow.
#include "shaders/decals/decals.glsl"
#include "shaders/effects/projection.glsl"
#include "shaders/weather/deposits.glsl"

void add_coverings(inout MaterialPoint point, vec2 pixel, int camera, Hit hit) {
#if DECALS || WETNESS || SNOW_COVER
  uint flags = instance_at(hit.instance).flags;
  if ((flags & kExactColor) != 0) return;
  vec3 normal = unpack_normal(hit.normal);
  Surface surface =
      Surface(point_at(pixel, hit.t), normal, vec4(1), mat4x2(0), mat4x2(0), mat4x2(0),
              steps_on_plane(pixel, hit.t, normal), mat2x3(0), 1, pixel, hit);
#if DECALS
  if ((flags & kShedsDecals) == 0) add_decals(point, surface);
#endif
#if WETNESS || SNOW_COVER
  add_deposits(point, surface, camera);
#endif
#endif
}
