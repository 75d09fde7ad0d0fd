// From a probe's six pictures to one image of its chain. Each sample of the lobe is as blurred as
// the samples are apart (Colbert and Krivanek 2007).
#include "shaders/gl/bindings.glsl"
#include "shaders/gl/shared_exponent.glsl"
#include "shaders/lighting/directions.glsl"
#include "shaders/lighting/records.glsl"
#include "shaders/materials/ggx.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = kReflectionUnit) uniform sampler2DArray faces;
layout(std430, binding = kPanoramaStorage) restrict writeonly buffer Panoramas {
  uint panoramas[];
};

layout(location = 0) uniform int first_texel;
layout(location = 1) uniform int width;
layout(location = 2) uniform int samples;

vec3 seen_toward(vec3 direction, float level) {
  int face = cube_face(direction);
  vec3 p = on_cube_face(face, direction);
  return textureLod(faces, vec3(0.5 + 0.5 * p.xy / p.z, face), level).rgb;
}

void main() {
  ivec2 here = ivec2(gl_GlobalInvocationID.xy);
  vec2 angles = (here + 0.5) * (2 * kPi / width);
  vec3 axis = vec3(vec2(-cos(angles.x), sin(angles.x)) * sin(angles.y), cos(angles.y));
  vec3 tangent = vec3(sin(angles.x), cos(angles.x), 0);
  mat3 frame = mat3(tangent, cross(axis, tangent), axis);
  float alpha = float(kRoughestPanoramaWidth) / width;
  float side = float(textureSize(faces, 0).x);

  vec4 sum = vec4(0);
  for (int i = 0; i < samples; ++i) {
    // Beyond this share of the facets, the light would come from behind.
    float useful = 1 / (1 + alpha * alpha);
    float share = samples > 1 ? useful * (i + 0.5) / samples : 0.0;
    float sin2 = alpha * alpha * share / (1 - share + alpha * alpha * share);
    float cosine = 1 - 2 * sin2;
    vec2 across = 2 * sqrt(sin2 * (1 - sin2)) * vec2(cos(2.39996 * i), sin(2.39996 * i));
    float solid_angle = 4 * useful / (samples * ggx_distribution(sin2, alpha));
    float level = samples > 1 ? 0.5 * log2(solid_angle * side * side / 2) + 0.5 : 0.0;
    // Coarser faces would show their seams.
    level = min(level, log2(side / 4));
    sum += cosine * vec4(seen_toward(frame * vec3(across, cosine), level), 1);
  }
  panoramas[first_texel + here.y * width + here.x] = pack_radiance(sum.rgb / sum.a);
}
