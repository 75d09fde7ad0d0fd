// The colour that a light's slide gives it.
#include "shaders/lighting/directions.glsl"
#include "shaders/lighting/recipient.glsl"
#include "shaders/lighting/records.glsl"

// `offset` is from the surface to the light's position.
vec3 projected_color(LightRecord light, vec3 offset, float cos_v) {
  // Right, down and forward.
  vec3 p = -offset * mat3(light.right, cross(light.direction, light.right), light.direction);
  bool parallel = light.kind == kDirectionalLight;
  vec2 scale = light.projector_scale / (parallel ? 1.0 : max(p.z, 1e-12));
  vec2 uv = 0.5 + p.xy * scale;
  // Two bits of TextureWrap for each axis.
  uint wrap = parallel ? 0u : 5u;
  if (light.kind == kPointLight) {
    uv = panorama_place(vec3(p.z, -p.xy));
    scale = vec2(0.5, 1) / (kPi * max(length(p), 1e-12));
    wrap = 4u;
  } else if (!parallel && any(greaterThan(abs(uv - 0.5), vec2(0.5)))) {
    return vec3(0);
  }
  MapRecord map = MapRecord(light.projector_texel, light.projector_size, 0u, wrap | kSrgb, vec2(0),
                            vec2(0), vec2(0), vec2(0));
  vec2 steps = scale * (recipient.width * inversesqrt(max(cos_v, 0.05)));
  return sample_texture(map, uv, mat2(steps.x, 0, 0, steps.y), 1.0).rgb;
}
