// What a material makes of light from all around. Also compiled as C++. It follows `shading`,
// `diffuse_environment` and `specular_environment`.
#pragma once
#include "shaders/materials/bsdf.glsl"

// A normal map can aim a reflection into the surface itself, or into the side that a bent normal
// leans away from. That part of the lobe shows the surface, as dull as its neighbourhood.
SHARED vec3 reflected_sky(IN(vec3) to_eye, IN(vec3) normal, float alpha, IN(vec3) open_side,
                          IN(vec3) own_radiance) {
  vec3 mirrored = reflect(-to_eye, normal);
  vec3 sky = specular_environment(mirrored, normal, alpha);
#if SURROUNDINGS
  sky = surrounded_reflection(sky, dot(normal, to_eye), alpha);
#endif
  if (NORMAL_MAPS == 0) return sky;
  return mix(own_radiance, sky, smoothstep(-alpha - 0.1f, 0.0f, dot(mirrored, open_side)));
}

SHARED vec3 reflect_environment(IN(Bsdf) b, IN(vec3) unmapped_normal) {
  vec3 normal = b.normal;
  float alpha = b.alpha;
#if ANISOTROPY
  // A stretched lobe gathers about what a round one does on a surface that bends that way
  // (McAuley 2015).
  float stretch = 1.0f - b.alpha / b.grain_alpha;
  vec3 across = cross(b.normal, b.grain);
  vec3 bent = unit_or(b.to_eye - across * dot(b.to_eye, across), normal);
  normal = normalize(mix(normal, bent, stretch * sqrt(b.grain_alpha)));
  alpha = sqrt(b.alpha * b.grain_alpha);
#endif
#if BAKED_LIGHT
  vec3 open_side = unit_or(b.bent_normal, unmapped_normal);
  vec3 irradiance =
      diffuse_environment(unit_or(b.bent_normal, b.normal)) + b.baked_light * shading.exposure;
#else
  vec3 open_side = unmapped_normal;
  vec3 irradiance = diffuse_environment(b.normal);
#endif
#if SURROUNDINGS
  irradiance = surrounded_irradiance(irradiance);
#endif
  if (b.simple) return (b.diffuse_albedo + b.specular_albedo) * irradiance;

  vec3 own = (b.diffuse_albedo + b.f0) * irradiance;
  vec3 radiance = (b.diffuse_albedo + b.sheen_albedo) * irradiance +
                  b.specular_albedo * reflected_sky(b.to_eye, normal, alpha, open_side, own);
#if CLEARCOAT
  radiance += b.coat_albedo * reflected_sky(b.to_eye, b.coat_normal, b.coat_alpha, open_side, own);
#endif
#if RIM
  radiance += b.rim * irradiance;
#endif
#if SCATTERING
  radiance += b.behind_albedo * diffuse_environment(-b.normal);
#endif
  return radiance;
}
