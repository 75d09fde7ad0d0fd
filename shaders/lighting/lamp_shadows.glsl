// The shadow maps of a light that has a position: the faces of a cube, or one narrower face. Depth
// is the near plane's over the caster's, which is linear across a plane and has no unit.
#include "shaders/lighting/directions.glsl"
#include "shaders/lighting/recipient.glsl"
#include "shaders/lighting/shading.glsl"
#include "shaders/lighting/shadow_filter.glsl"

layout(binding = kLampShadowUnit) uniform sampler2DArray lamp_shadows;

// The shadow being worked out. Its slot has: forward and the focal length, which is negative for a
// cube; right and the near plane; each face's layer plus 1, in 16 bits, and the slack.
struct LampMap {
  mat3 axes;
  float focal;
  bool is_cube;
  float near;
  ivec3 layers;
  // The recipient from the light, and its normal, along those axes.
  vec3 p;
  vec3 n;
  float texel;  // its width there
  // Half the source's width and height.
  mat2x3 source;
};

LampMap lamp_map;

void choose_lamp_map(int slot, vec3 center, vec3 to_light) {
  int first = shadow_slot_texel(slot);
  vec4 a = lighting_floats(first);
  vec4 b = lighting_floats(first + 1);
  ivec4 c = lighting_words(first + 2);
  mat3 axes = mat3(b.xyz, cross(a.xyz, b.xyz), a.xyz);
  vec3 p = (lit_position(to_light) - center) * axes;
  vec3 n = lit_normal(to_light) * axes;
  float texel = largest(abs(p)) / abs(a.w);
  // The step off the surface clears curvature, and both views' levels of detail.
  p += n * (0.75 * texel + 0.5 * recipient.width + intBitsToFloat(c.w));
  lamp_map = LampMap(axes, abs(a.w), a.w < 0, b.w, c.xyz, p, n, texel, mat2x3(0));
}

struct LampFace {
  vec3 p;  // right, down and forward
  vec3 n;
  vec2 at;
  float layer;  // negative where nothing casts
};

LampFace lamp_face(vec3 p) {
  int face = lamp_map.is_cube ? cube_face(p) : 4;
  int pair = face >= 4 ? lamp_map.layers.z : face >= 2 ? lamp_map.layers.y : lamp_map.layers.x;
  vec3 seen = on_cube_face(face, p);
  vec2 across = seen.xy * (lamp_map.focal / max(seen.z, lamp_map.near));
  float middle = shading.lamp_shadow_size / 2;
  bool inside = seen.z > lamp_map.near && max(abs(across.x), abs(across.y)) < middle - 2;
  return LampFace(seen, on_cube_face(face, lamp_map.n), across + middle,
                  inside ? float((pair >> 16 * (face & 1) & 0xffff) - 1) : -1.0);
}

// As `light_depth`, `reach` is in metres.
float hard_lamp_shadow(float reach) {
  LampFace face = lamp_face(lamp_map.p);
  vec3 ray = normalize(face.p);
  // A plane that the light grazes, or is behind, is turned toward it.
  vec3 n = face.n - ray * max(dot(face.n, ray) + 0.1, 0.0);
  float depth = lamp_map.near / face.p.z;
  vec2 slope = lamp_map.near * n.xy / (dot(n, face.p) * lamp_map.focal);
  float margin = depth * (0.25 / lamp_map.focal + 2e-6) + 0.3 * (abs(slope.x) + abs(slope.y));
  return hard_shadow(lamp_shadows, shading.lamp_shadow_size,
                     ShadowPlace(face.at, face.layer, depth + margin, slope),
                     reach > 0 ? depth * reach / face.p.z : 0.0);
}

// A caster that hides the point `offset` of the source from the recipient hides from the source's
// centre a point that lies `scale` times as far beside the recipient: its distance behind the
// caster over the caster's from the light. So `offset` is in units of the source, times a scale.
Blockers lamp_blockers(vec2 offset) {
  vec3 shift = lamp_map.source * offset;
  LampFace face = lamp_face(lamp_map.p + shift);
  if (face.layer < 0) return Blockers(vec4(0), vec4(0));
  float side = shading.lamp_shadow_size;
  vec2 corner = floor(face.at + 0.5);
  vec4 casters = textureGather(lamp_shadows, vec3(corner / side, face.layer));
  vec4 depths = lamp_map.near / max(casters, 1e-25);
  // The source may be partly below the recipient's horizon, so heights above that decide.
  vec4 heights = depths * (face.n.z + (face.n.x * (corner.x - side / 2 + kGatherX) +
                                       face.n.y * (corner.y - side / 2 + kGatherY)) /
                                          lamp_map.focal) -
                 dot(lamp_map.n, lamp_map.p);
  vec4 gaps = face.p.z - depths;
  vec4 margins = 0.25 * lamp_map.texel + 2e-6 * face.p.z + 0.05 * (length(shift) + abs(gaps));
  vec4 blocked = step(margins, heights) * step(-2 * lamp_map.texel, gaps);
  return Blockers(blocked * gather_weights(face.at), gaps / depths);
}

// How much a point of the source lights the recipient, but for a factor.
float source_weight(vec2 point) {
  return max(dot(lamp_map.n, lamp_map.source * point - lamp_map.p), 0.01 * lamp_map.texel);
}
