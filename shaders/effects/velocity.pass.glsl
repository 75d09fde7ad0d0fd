// Where each pixel's surface was in an earlier picture: the step to that pixel, the ratio of its t
// then to its t now, and 1; or zeros, if it was not there.
#include "shaders/effects/bindings.glsl"
#include "shaders/effects/projection.glsl"
#include "shaders/geometry/triangle.glsl"
#include "shaders/gl/screen_pass.glsl"

// See renderer/effects/motion_tables.hpp.
layout(binding = kCameraMotionUnit) uniform usamplerBuffer camera_motions;
layout(binding = kInstanceMotionUnit) uniform usamplerBuffer instance_motions;
layout(binding = kVertexMotionUnit) uniform usamplerBuffer vertex_motions;
// Below 1, only that share of the way is taken; and the longest step, in pixels.
layout(location = 1) uniform vec2 limits;
layout(location = 2) uniform vec4 earlier_wind_phases;
layout(location = 3) uniform float earlier_flutter_phase;

FLOAT_OUTPUT(0, velocity);

// How far a point moves, relative to some origin.
vec3 shift_by(uvec4 x, uvec4 y, uvec4 z, vec4 point) {
  return point * mat3x4(uintBitsToFloat(x), uintBitsToFloat(y), uintBitsToFloat(z));
}

// How far a point of a mesh moves with the vertices around it, as they are set or as they sway.
vec3 vertex_shift(Instance instance, Hit hit, vec3 point, uvec4 more) {
  Look look = look_at(hit.instance);
  Triangle triangle = triangle_at(instance, look, hit.face);
  mat3 axes = axes_of(instance);
  mat3 shifts = mat3(0);
  for (int i = 0; i < 3; ++i) {
    if (more.y != 0u) {
      uint vertex = (triangle.indices[i] - look.first_vertex) / more.y;
      uint source = texelFetch(face_table, int(more.z + vertex)).x;
      shifts[i] = axes * uintBitsToFloat(texelFetch(vertex_motions, int(more.w + source)).xyz);
    }
#if WIND
    if ((instance.flags & kSways) == 0u) continue;
    Plant plant = plant_of(instance, look);
    shifts[i] -= sway(plant, axes, triangle.vertices[i].position);
    plant.wind.phases = earlier_wind_phases;
    plant.wind.flutter.y = earlier_flutter_phase;
    shifts[i] += sway(plant, axes, triangle.vertices[i].position);
#endif
  }
  return shifts * weights_at(triangle, point);
}

// w is 0 if it has no past.
vec4 surface_shift(Hit hit, vec3 point) {
  int first = 4 * int(hit.instance);
  uvec4 texels[4];
  for (int i = 0; i < 4; ++i) {
    bool listed = first + 3 < textureSize(instance_motions);
    texels[i] = listed ? texelFetch(instance_motions, first + i) : uvec4(0);
  }
  Instance instance = instance_at(hit.instance);
  bool sways =
      WIND != 0 && (instance.flags & kSways) != 0u && (instance.flags & kKindMask) == kMesh;
  vec3 shift = texels[3].y != 0u || sways ? vertex_shift(instance, hit, point, texels[3]) : vec3(0);
  shift += shift_by(texels[0], texels[1], texels[2], vec4(point + shift - origin_of(instance), 1));
  return vec4(shift, texels[3].x == 0u ? 1 : 0);
}

void run(ivec3 here) {
  vec2 pixel = vec2(here.xy);
  Hit hit = hit_at(here);
  bool sky = hit.instance == kNothing;
  vec3 point = point_at(pixel, sky ? 1.0 : hit.t);
  vec4 shift = sky ? vec4(0, 0, 0, 1) : surface_shift(hit, point);
  shift.xyz +=
      shift_by(texelFetch(camera_motions, 3 * here.z), texelFetch(camera_motions, 3 * here.z + 1),
               texelFetch(camera_motions, 3 * here.z + 2), vec4(point + shift.xyz, sky ? 0 : 1));

  vec4 result = vec4(0, 0, 1, shift.w);
  if (shift.w != 0 && shift.xyz != vec3(0) && has_ray(here.xy)) {
    vec3 found = find_pixel(point + min(limits.x, 1.0) * shift.xyz, pixel, 3);
    vec2 step = (found.xy - pixel) * max(limits.x, 1.0);
    step *= min(limits.y / max(length(step), 1e-9), 1.0);
    result = vec4(step, sky ? 1.0 : clamp(found.z / hit.t, -1e4, 1e4), 1);
    if ((found.z < 0 && view.orthographic == 0) || any(isnan(result))) result = vec4(0);
  }
  WRITE(velocity, result);
}
