// The panorama as a GGX lobe gathers it, seen head on. Each sample reads a level as coarse as the
// samples are apart (Krivanek and Colbert 2008). The sky has no sun in it, so few are enough.
#include "shaders/atmosphere/records.glsl"
#include "shaders/lighting/directions.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = kSkyInputUnit) uniform sampler2DArray panorama;
layout(binding = 0) writeonly uniform image2DArray blurred;

layout(location = 0) uniform float alpha;
layout(location = 1) uniform float samples;
// With an alpha of 0 it copies this level, or halves it.
layout(location = 2) uniform float finest;

void main() {
  vec2 angles = (gl_GlobalInvocationID.xy + 0.5) / imageSize(blurred).xy * vec2(2 * kPi, kPi);
  vec2 level = vec2(-cos(angles.x), sin(angles.x));
  vec3 normal = vec3(sin(angles.y) * level, cos(angles.y));
  vec3 east = vec3(-level.y, level.x, 0);
  mat3 axes = mat3(east, cross(normal, east), normal);
  float texel = 2 * kPi / textureSize(panorama, 0).x;
  vec4 sum = vec4(0);
  for (float i = 0; i < samples; ++i) {
    // Only halfway vectors within 45 degrees reflect above the horizon.
    float share = (i + 0.5) / (samples * (1 + alpha * alpha));
    float tangent2 = alpha * alpha * share / (1 - share);
    float cosine = (1 - tangent2) / (1 + tangent2);
    vec3 direction =
        axes * vec3(sqrt(1 - cosine * cosine) * vec2(cos(2.39996 * i), sin(2.39996 * i)), cosine);
    float apart = (alpha + tangent2 / max(alpha, 1e-6)) / (1 + tangent2) * sqrt(2 * kPi / samples);
    float coarseness = finest + log2(max(0.6 * apart / texel, 1.0));
    sum +=
        cosine * vec4(textureLod(panorama, vec3(panorama_place(direction), 0), coarseness).rgb, 1);
  }
  imageStore(blurred, ivec3(gl_GlobalInvocationID), sum / sum.a);
}
