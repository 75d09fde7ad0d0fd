// The material of glTF 2.0, appendix B, and its extensions' layers, with the light that bounces
// between microfacets restored (after Turquin 2019). Also compiled as C++, which has its own
// `albedos`.
#pragma once
#ifndef __cplusplus
#include "shaders/materials/albedos.glsl"
#endif
#include "shaders/materials/iridescence.glsl"
#include "shaders/materials/point.glsl"
#include "shaders/materials/sheen.glsl"

CONSTANT float kCoatReflectance = 0.04f;

// A material as one eye sees it. Albedos are the shares of uniform light that reach that eye.
struct Bsdf {
  vec3 to_eye;
  vec3 normal;
  float cos_v;
  bool simple;
  uint diffuse_mode;
  uint specular_mode;
  float roughness;
  float alpha;
  vec3 f0;
  vec3 f90;
  vec3 specular_albedo;
  vec3 diffuse;
  vec2 dielectric;  // the greatest f0, and f90, of the interface over the diffuse part
  vec3 diffuse_albedo;
  vec3 transmitted;
  vec2 toon;  // bands and softness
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
  vec3 rim;
  vec3 wrap;
  // Of light from behind: a thin wall's diffuse colour for lights, and for the environment; and the
  // two ways through a body.
  vec3 behind;
  vec3 behind_albedo;
  vec3 backlight;
  vec3 transmittance;
  vec3 bent_normal;
  vec3 baked_light;
};

SHARED float view_cosine(IN(vec3) normal, IN(vec3) to_eye) {
  return clamp(dot(normal, to_eye), 1e-3f, 1.0f);
}

SHARED void make_base(INOUT(Bsdf) b, IN(MaterialPoint) p) {
  vec3 metal_f0 = vec3(p.base_color);
  vec3 f0 = vec3(b.specular_mode == kNoSpecular ? 0.0f : p.values.reflectance);
  // An index of 1 is no interface, and reflects nothing at any angle.
  float f90 = min(50.0f * f0.x, 1.0f);
#if SPECULAR
  f0 = min(f0 * p.values.specular_color, 1.0f) * p.values.specular;
  f90 *= p.values.specular;
#endif
#if IRIDESCENCE
  if (p.values.iridescence > 0.0f) {
    vec2 range = p.values.iridescence_thickness;
    float thickness = mix(range.x, range.y, p.film_share);
    float ior = p.values.iridescence_ior;
    f0 = mix(f0, f0_under_film(f0, b.cos_v, ior, thickness), p.values.iridescence);
    metal_f0 =
        mix(metal_f0, f0_under_film(metal_f0, b.cos_v, ior, thickness), p.values.iridescence);
    f90 = mix(f90, 1.0f, p.values.iridescence);
  }
#endif
  b.dielectric = vec2(largest(f0), f90);
  b.f0 = mix(f0, metal_f0, p.metallic);
  b.f90 = vec3(mix(f90, 1.0f, p.metallic));
  b.specular_albedo = b.f0;
  float entering = 1.0f - b.dielectric.x;
  if (!b.simple) {
    vec2 albedo = vec2(albedos(b.cos_v, b.roughness));
    // What one bounce misses bounces on, and is tinted each time by the mean Fresnel term.
    float missed = 1.0f - albedo.x - albedo.y;
    vec3 gain = 1.0f / (1.0f - missed * mix(f0, vec3(f90), 1.0f / 21.0f));
    vec3 metal_gain = 1.0f / (1.0f - missed * mix(metal_f0, vec3(1.0f), 1.0f / 21.0f));
    vec3 gained_f0 = mix(f0 * gain, metal_f0 * metal_gain, p.metallic);
    vec3 gained_f90 = mix(f90 * gain, metal_gain, p.metallic);
    b.specular_albedo = gained_f0 * albedo.x + gained_f90 * albedo.y;
    entering = 1.0f - dot(b.dielectric, albedo) * largest(gain);
    if (b.specular_mode == kGgx) {
      b.f0 = gained_f0;
      b.f90 = gained_f90;
    }
  }
  vec3 color = vec3(p.base_color) * (1.0f - p.metallic);
  float transmission = TRANSMISSION != 0 ? p.values.transmission : 0.0f;
  b.diffuse = color * (1.0f - transmission);
  b.diffuse_albedo = b.diffuse * entering;
  b.transmitted = color * transmission * entering;
}

// Dims every lobe by what a layer above takes.
SHARED void cover(INOUT(Bsdf) b, float remaining) {
  b.f0 *= remaining;
  b.f90 *= remaining;
  b.specular_albedo *= remaining;
  b.diffuse *= remaining;
  b.diffuse_albedo *= remaining;
  b.transmitted *= remaining;
  b.sheen *= remaining;
  b.sheen_albedo *= remaining;
}

SHARED Bsdf make_bsdf(IN(MaterialPoint) p, IN(vec3) to_eye) {
  Bsdf b;
  b.to_eye = to_eye;
  b.normal = p.normal;
  b.cos_v = view_cosine(b.normal, to_eye);
  b.simple = is_simple(p.values.flags);
  b.diffuse_mode = MODES != 0 ? p.values.flags & 3u : kLambert;
  b.specular_mode = MODES != 0 ? (p.values.flags >> 2u) & 3u : kGgx;
  b.toon = vec2(p.values.toon_bands, p.values.toon_softness);
  b.roughness =
      max(p.roughness, b.specular_mode == kSchlickGgx ? kMinSchlickRoughness : kMinRoughness);
  b.alpha = b.roughness * b.roughness;
  b.bent_normal = p.bent_normal;
  b.baked_light = p.baked_light;
  make_base(b, p);
  b.sheen = vec3(0.0f);
  b.sheen_albedo = vec3(0.0f);
  b.coat_albedo = 0.0f;
#if ANISOTROPY
  b.grain = tangent_near(p.grain, b.normal);
  b.grain_alpha = mix(b.alpha, 1.0f, p.values.anisotropy * p.values.anisotropy);
#endif
#if SHEEN
  b.sheen_roughness = max(p.values.sheen_roughness, kMinSheenRoughness);
  vec3 sheen_albedo = p.values.sheen_color * albedos(b.cos_v, b.sheen_roughness).z;
  cover(b, 1.0f - largest(sheen_albedo));
  b.sheen = p.values.sheen_color;
  b.sheen_albedo = sheen_albedo;
#endif
#if CLEARCOAT
  float coat_roughness = max(p.values.clearcoat_roughness, kMinRoughness);
  b.coat = p.values.clearcoat;
  b.coat_normal = p.clearcoat_normal;
  b.coat_alpha = coat_roughness * coat_roughness;
  b.coat_albedo = b.coat * dot(vec2(kCoatReflectance, 1.0f),
                               vec2(albedos(view_cosine(b.coat_normal, to_eye), coat_roughness)));
  cover(b, 1.0f - b.coat_albedo);
#endif
#if RIM
  b.rim = p.values.rim.x * pow(max(1.0f - b.cos_v, 1e-6f), p.values.rim.z) *
          mix(vec3(1.0f), vec3(p.base_color), p.values.rim.y);
#endif
#if SCATTERING
  b.wrap = p.values.wrap;
  b.behind_albedo = b.diffuse * p.values.thin_transmission;
  b.behind = b.diffuse * p.values.back_diffuse + b.behind_albedo;
  b.backlight = p.values.backlight;
  b.transmittance = p.values.transmittance;
#endif
  return b;
}
