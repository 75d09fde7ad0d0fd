// The microfacet specular lobe.
#include "shaders/gl/bindings.glsl"
#include "shaders/gl/dialect.glsl"

// At (sqrt(cos), roughness): the parts of this lobe's albedo that f0 and f90 multiply, and the
// sheen lobe's albedo.
layout(binding = kAlbedoUnit) uniform sampler2DArray albedo_table;

// Below this, a light's highlight falls between the pixels.
const float kMinRoughness = 0.045;

vec3 albedos(float cos_v, float roughness) {
  vec2 size = textureSize(albedo_table, 0).xy;
  vec2 place = (vec2(sqrt(cos_v), roughness) * (size - 1) + 0.5) / size;
  return textureLod(albedo_table, vec3(place, 0), 0).xyz;
}

// Schlick 1994: the weight of f90.
float fresnel_weight(float cosine) {
  float m = 1 - cosine;
  return m * m * m * m * m;
}

// The distribution of Walter et al. 2007, times the height-correlated masking and shadowing of
// Heitz 2014 over 4 cos cos.
float ggx_lobe(vec3 normal, vec3 halfway, float cos_v, float cos_l, float alpha) {
  // 1 - cos^2 would lose the sine on smooth surfaces.
  vec3 lean = cross(normal, halfway);
  float sin2 = min(dot(lean, lean), 1);
  float a2 = alpha * alpha;
  float spread = sin2 + (1 - sin2) * a2;
  float masking =
      cos_l * sqrt(a2 + (1 - a2) * cos_v * cos_v) + cos_v * sqrt(a2 + (1 - a2) * cos_l * cos_l);
  return a2 / (2 * kPi * spread * spread * masking);
}

// The same with two widths (Burley 2012). The directions are in the frame of those and the normal.
float anisotropic_ggx_lobe(vec3 halfway, vec3 to_eye, vec3 to_light, vec2 alphas) {
  vec3 slopes = halfway / vec3(alphas, 1);
  float spread = max(dot(slopes, slopes), 1e-6);
  float masking = max(to_light.z, 0) * length(to_eye * vec3(alphas, 1)) +
                  max(to_eye.z, 1e-3) * length(to_light * vec3(alphas, 1));
  return 1 / (2 * kPi * alphas.x * alphas.y * spread * spread * masking);
}
