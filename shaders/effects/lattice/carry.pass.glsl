// Gives each square the light that was gathered a few frames ago, where its surface was then.
#include "shaders/effects/lattice/gathered.glsl"
#include "shaders/geometry/tables.glsl"
#include "shaders/gl/screen_pass.glsl"

// It is mixed with the light that it replaces, which belongs to the same surfaces.
layout(location = 1) uniform float progress;
layout(binding = kFadingLightUnit) uniform usampler2DArray fading_light;
// As remember.comp left them.
layout(location = 2) uniform uint earlier_count;
layout(binding = kEarlierInstanceUnit) uniform usamplerBuffer earlier_instances;
// Its columns give a point's homogeneous pixel and its t, for the camera as it was.
layout(location = 3) uniform mat4 earlier_camera;

UINT_OUTPUT(0, surface_result);
UINT_OUTPUT(1, light_result);

// Takes a point and its normal to where their body was.
void go_back(uint index, inout vec3 position, inout vec3 normal) {
  uvec4 last = texelFetch(earlier_instances, 4 * int(index) + 3);
  mat3x4 was;
  for (int i = 0; i < 3; ++i) {
    was[i] = uintBitsToFloat(texelFetch(earlier_instances, 4 * int(index) + i));
  }
  Instance now = instance_at(index);
  mat3 turn = mat3(was) * inverse(mat3(now.axis_x, now.axis_y, now.axis_z));
  if (last.w != look_at(index).id || !(abs(determinant(turn) - 1) < 0.5)) return;
  position = to_eye_space(uintBitsToFloat(last.xyz), vec3(was[0].w, was[1].w, was[2].w)) +
             turn * (position - origin_of(now));
  normal = normalize(turn * normal);
}

void run(ivec3 here) {
  ivec2 squares = textureSize(first_gathered, 0).xy;
  if (any(greaterThanEqual(here.xy, squares))) return;
  int side = square_side();
  vec2 pixel = vec2(middle_pixel(here.xy, side));
  Hit hit = hit_at(ivec3(pixel, 0));
  vec3 position = point_at(pixel, hit.t);
  vec3 normal = unpack_normal(hit.normal);
  float facing = abs(dot(normal, normalize(ray_at(pixel).direction)));
  float tolerance = max(2 * side * pixel_width(pixel, hit.t) / max(facing, 0.05), 1e-18);
  if (hit.instance < earlier_count) go_back(hit.instance, position, normal);
  vec4 seen = vec4(position, 1) * earlier_camera;
  vec2 place = clamp((seen.xy / max(seen.z, 1e-9) - side / 2) / side, vec2(0), vec2(squares - 1));

  Blend blend = kEmptyBlend;
  // The four around it; and for a surface that was hidden, a ring of others.
  for (int i = 0; i < 12 && hit.instance != kNothing && (i < 4 || blend.total < 0.05); ++i) {
    ivec2 corner = ivec2(i & 1, i >> 1 & 1);
    vec2 shares = mix(1 - fract(place), fract(place), vec2(corner));
    ivec2 offset = i < 4 ? corner : (2 * corner - 1) * (i < 8 ? 2 : 6);
    ivec3 at = ivec3(clamp(ivec2(place) + offset, ivec2(0), squares - 1), 0);
    Gathered other = gathered_at(at);
    Gathered before = unpack_gathered(uvec4(0), texelFetch(fading_light, at, 0));
    other.diffuse = mix(before.diffuse, other.diffuse, progress);
    other.specular = mix(before.specular, other.specular, progress);
    float off = (other.t - seen.w) / tolerance;
    add_to(blend, other, (i < 4 ? shares.x * shares.y : 0.002) * likeness(other, normal, off));
  }
  Gathered g = blended(blend);
  g.t = hit.t;
  g.normal = unpack_normal(hit.normal);
  g.cell = hit.instance != kNothing ? max(g.cell, 1e-3) : 0.0;
  WRITE(surface_result, pack_gathered_surface(g));
  WRITE(light_result, pack_gathered_light(g));
}
