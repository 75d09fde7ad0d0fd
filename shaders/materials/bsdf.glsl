// The material of glTF 2.0, appendix B, and its extensions' layers, with the light that bounces
// between microfacets restored (after Turquin 2019).
#include "shaders/materials/iridescence.glsl"
#include "shaders/materials/material.glsl"
#include "shaders/materials/sheen.glsl"

const float kCoatReflectance = 0.04;

// A material as one eye sees it. Albedos are the shares of uniform light that reach that eye.
struct Bsdf {
  vec3 to_eye;
  vec3 normal;
  float cos_v;
  float alpha;
  vec3 f0;
  vec3 f90;
  vec3 specular_albedo;
  vec3 diffuse;
  vec2 dielectric;  // the greatest f0, and f90, of the interface over the diffuse part
  vec3 diffuse_albedo;
  vec3 transmitted;
  // The direction in which the specular lobe is stretched, and its alpha that way.
  vec3 grain;
  float grain_alpha;
  vec3 sheen;
  float sheen_roughness;
  vec3 sheen_albedo;
  float coat;
  vec3 coat_normal;
  float coat_alpha;
  float coat_albedo;
};

float largest(vec3 v) { return max(v.x, max(v.y, v.z)); }

vec3 unit_or(vec3 v, vec3 otherwise) {
  float size = largest(abs(v));
  return size > 1e-30 ? normalize(v / size) : otherwise;
}

// Toward the image's right, toward its top, and the normal. Without tangents from the mesh, they
// follow from how position and UV change together.
mat3 tangent_frame(Surface surface, mat2 uv_steps) {
  vec3 n = surface.normal;
  mat2 adjugate = mat2(uv_steps[1].y, -uv_steps[0].y, -uv_steps[1].x, uv_steps[0].x);
  mat2x3 along_uv = surface.position_steps * adjugate * sign(determinant(uv_steps));
  mat2x3 given =
      surface.tangents[0] != vec3(0) ? surface.tangents : mat2x3(along_uv[0], -along_uv[1]);
  // Seen from behind, the whole frame is reversed.
  given *= surface.side;
  vec3 any_tangent = normalize(cross(n, abs(n.z) < 0.9 ? vec3(0, 0, 1) : vec3(0, -1, 0)));
  vec3 tangent = unit_or(given[0] - n * dot(n, given[0]), any_tangent);
  vec3 bitangent = cross(n, tangent);
  return mat3(tangent, dot(bitangent, given[1]) < 0 ? -bitangent : bitangent, n);
}

float view_cosine(vec3 normal, vec3 to_eye) { return clamp(dot(normal, to_eye), 1e-3, 1.0); }

// The f0 with which Schlick's formula gives the film's reflectance toward the eye.
vec3 under_film(MaterialPoint p, vec3 f0, float cos_v) {
  vec2 range = p.values.iridescence_thickness;
  vec3 film =
      film_reflectance(f0, cos_v, p.values.iridescence_ior, mix(range.x, range.y, p.film_share));
  float weight = min(fresnel_weight(cos_v), 0.99);
  return mix(f0, clamp((film - weight) / (1 - weight), 0.0, 1.0), p.values.iridescence);
}

void make_base(inout Bsdf b, MaterialPoint p) {
  float roughness = max(p.roughness, kMinRoughness);
  b.cos_v = view_cosine(b.normal, b.to_eye);
  b.alpha = roughness * roughness;
  vec3 metal_f0 = p.base_color.rgb;
  vec3 f0 = vec3(p.values.reflectance);
  // An index of 1 is no interface, and reflects nothing at any angle.
  float f90 = min(50 * p.values.reflectance, 1);
#if SPECULAR
  f0 = min(f0 * p.values.specular_color, 1) * p.values.specular;
  f90 *= p.values.specular;
#endif
#if IRIDESCENCE
  if (p.values.iridescence > 0) {
    f0 = under_film(p, f0, b.cos_v);
    metal_f0 = under_film(p, metal_f0, b.cos_v);
    f90 = mix(f90, 1.0, p.values.iridescence);
  }
#endif
  vec2 albedo = albedos(b.cos_v, roughness).xy;
  // What one bounce misses bounces on, and is tinted each time by the mean Fresnel term.
  float missed = 1 - albedo.x - albedo.y;
  vec3 gain = 1 / (1 - missed * mix(f0, vec3(f90), 1.0 / 21));
  vec3 metal_gain = 1 / (1 - missed * mix(metal_f0, vec3(1), 1.0 / 21));
  b.f0 = mix(f0 * gain, metal_f0 * metal_gain, p.metallic);
  b.f90 = mix(f90 * gain, metal_gain, p.metallic);
  b.specular_albedo = b.f0 * albedo.x + b.f90 * albedo.y;

  b.dielectric = vec2(largest(f0), f90);
  float entering = 1 - dot(b.dielectric, albedo) * largest(gain);
  vec3 color = p.base_color.rgb * (1 - p.metallic);
  float transmission = TRANSMISSION != 0 ? p.values.transmission : 0;
  b.diffuse = color * (1 - transmission);
  b.diffuse_albedo = b.diffuse * entering;
  b.transmitted = color * transmission * entering;
}

// Dims every lobe by what a layer above takes.
void cover(inout Bsdf b, float remaining) {
  b.f0 *= remaining;
  b.f90 *= remaining;
  b.specular_albedo *= remaining;
  b.diffuse *= remaining;
  b.diffuse_albedo *= remaining;
  b.transmitted *= remaining;
  b.sheen *= remaining;
  b.sheen_albedo *= remaining;
}

Bsdf make_bsdf(MaterialPoint p, Surface surface, vec3 to_eye) {
  Bsdf b;
  b.to_eye = to_eye;
  mat3 frame = tangent_frame(surface, p.tangent_uv_steps);
  b.normal = NORMAL_MAPS != 0 ? normalize(frame * p.normal) : surface.normal;
  make_base(b, p);
  b.sheen = vec3(0);
  b.sheen_albedo = vec3(0);
  b.coat_albedo = 0;
#if ANISOTROPY
  vec3 grain = frame * vec3(p.values.anisotropy_direction, 0);
  b.grain = unit_or(grain - b.normal * dot(b.normal, grain), frame[0]);
  b.grain_alpha = mix(b.alpha, 1.0, p.values.anisotropy * p.values.anisotropy);
#endif
#if SHEEN
  b.sheen_roughness = max(p.values.sheen_roughness, kMinSheenRoughness);
  vec3 sheen_albedo = p.values.sheen_color * albedos(b.cos_v, b.sheen_roughness).z;
  cover(b, 1 - largest(sheen_albedo));
  b.sheen = p.values.sheen_color;
  b.sheen_albedo = sheen_albedo;
#endif
#if CLEARCOAT
  float coat_roughness = max(p.values.clearcoat_roughness, kMinRoughness);
  b.coat = p.values.clearcoat;
  b.coat_normal = NORMAL_MAPS != 0 ? normalize(frame * p.clearcoat_normal) : surface.normal;
  b.coat_alpha = coat_roughness * coat_roughness;
  b.coat_albedo = b.coat * dot(vec2(kCoatReflectance, 1),
                               albedos(view_cosine(b.coat_normal, to_eye), coat_roughness).xy);
  cover(b, 1 - b.coat_albedo);
#endif
  return b;
}

// The BRDF times the cosine at the light.
vec3 reflect_light(Bsdf b, vec3 to_light) {
  float cos_l = clamp(dot(b.normal, to_light), 0.0, 1.0);
  vec3 halfway = b.to_eye + to_light;
  halfway *= inversesqrt(max(dot(halfway, halfway), 1e-12));
  float weight = fresnel_weight(clamp(dot(b.to_eye, halfway), 0.0, 1.0));
#if ANISOTROPY
  mat3 frame = mat3(b.grain, cross(b.normal, b.grain), b.normal);
  float lobe = anisotropic_ggx_lobe(halfway * frame, b.to_eye * frame, to_light * frame,
                                    vec2(b.grain_alpha, b.alpha));
#else
  float lobe = ggx_lobe(b.normal, halfway, b.cos_v, cos_l, b.alpha);
#endif
  vec3 brdf = mix(b.f0, b.f90, weight) * lobe +
              b.diffuse * ((1 - mix(b.dielectric.x, b.dielectric.y, weight)) * (1 / kPi));
#if SHEEN
  brdf += b.sheen * sheen_lobe(dot(b.normal, halfway), b.cos_v, cos_l, b.sheen_roughness);
#endif
  vec3 reflected = brdf * cos_l;
#if CLEARCOAT
  float coat_cos_l = clamp(dot(b.coat_normal, to_light), 0.0, 1.0);
  reflected += b.coat * mix(kCoatReflectance, 1.0, weight) * coat_cos_l *
               ggx_lobe(b.coat_normal, halfway, view_cosine(b.coat_normal, b.to_eye), coat_cos_l,
                        b.coat_alpha);
#endif
  return reflected;
}
