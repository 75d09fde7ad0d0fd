// The metallic-roughness BRDF of glTF 2.0, appendix B, with multiple scattering restored.
#include "shaders/gl/bindings.glsl"
#include "shaders/gl/dialect.glsl"

// The specular lobe's albedo at (sqrt(cos), roughness): the parts that f0 and f90 multiply.
layout(binding = kAlbedoUnit) uniform sampler2DArray albedo_table;

// Below this, a light's highlight falls between the pixels.
const float kMinRoughness = 0.045;

// Walter et al. 2007. The sine is passed squared, since 1 - cos^2 loses it on smooth surfaces.
float ggx_distribution(float sin2_h, float alpha) {
  float k = alpha / (sin2_h + (1 - sin2_h) * alpha * alpha);
  return k * k / kPi;
}

// Height-correlated masking and shadowing over 4 cos cos (Heitz 2014).
float smith_visibility(float cos_v, float cos_l, float alpha) {
  float a2 = alpha * alpha;
  return 0.5 / (cos_l * sqrt(a2 + (1 - a2) * cos_v * cos_v) +
                cos_v * sqrt(a2 + (1 - a2) * cos_l * cos_l));
}

// Schlick 1994: the weight of f90.
float fresnel_weight(float cosine) {
  float m = 1 - cosine;
  return m * m * m * m * m;
}

// A material as one eye sees it.
struct Bsdf {
  vec3 normal;
  vec3 to_eye;
  float cos_v;
  float alpha;
  vec3 diffuse;
  // Both include the light that bounces between microfacets (Turquin 2019).
  vec3 f0;
  vec3 f90;
  vec2 dielectric;  // f0 and f90 of the coat over the diffuse part
  vec3 specular_albedo;
  vec3 diffuse_albedo;
};

Bsdf make_bsdf(vec3 color, float metallic, float roughness, float reflectance, vec3 normal,
               vec3 to_eye) {
  Bsdf b;
  b.normal = normal;
  b.to_eye = to_eye;
  b.cos_v = clamp(dot(normal, to_eye), 1e-3, 1.0);
  roughness = max(roughness, kMinRoughness);
  b.alpha = roughness * roughness;
  b.diffuse = color * (1 - metallic);
  // An index of 1 is no interface, and reflects nothing at any angle.
  b.dielectric = vec2(reflectance, min(50 * reflectance, 1));

  vec2 size = textureSize(albedo_table, 0).xy;
  vec2 place = (vec2(sqrt(b.cos_v), roughness) * (size - 1) + 0.5) / size;
  vec2 albedo = textureLod(albedo_table, vec3(place, 0), 0).xy;
  float lost = 1 / (albedo.x + albedo.y) - 1;
  vec2 coat = b.dielectric * (1 + reflectance * lost);
  vec3 metal_gain = 1 + color * lost;
  b.f0 = mix(coat.xxx, color * metal_gain, metallic);
  b.f90 = mix(coat.yyy, metal_gain, metallic);
  b.specular_albedo = b.f0 * albedo.x + b.f90 * albedo.y;
  b.diffuse_albedo = b.diffuse * (1 - dot(coat, albedo));
  return b;
}

// The BRDF times the cosine at the light.
vec3 reflect_light(Bsdf b, vec3 to_light) {
  float cos_l = clamp(dot(b.normal, to_light), 0.0, 1.0);
  vec3 halfway = b.to_eye + to_light;
  halfway *= inversesqrt(max(dot(halfway, halfway), 1e-12));
  vec3 lean = cross(b.normal, halfway);
  float weight = fresnel_weight(clamp(dot(b.to_eye, halfway), 0.0, 1.0));
  vec3 specular = mix(b.f0, b.f90, weight) *
                  (ggx_distribution(min(dot(lean, lean), 1), b.alpha) *
                   smith_visibility(b.cos_v, cos_l, b.alpha));
  vec3 diffuse = b.diffuse * ((1 - mix(b.dielectric.x, b.dielectric.y, weight)) / kPi);
  return (diffuse + specular) * cos_l;
}
