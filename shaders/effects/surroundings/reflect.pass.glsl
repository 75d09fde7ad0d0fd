// Adds the light that the picture's surfaces send to one another. `picture` holds them, shaded.
//! option SSIL 1
//! option SSR 1
#include "shaders/effects/surroundings/horizons.glsl"
#include "shaders/effects/surroundings/march.glsl"

vec3 indirect_light(Site site) {
  float pixels = min(settings.ssil_radius / site.pixel_width, view.size.y / 3);
  vec3 light =
      scan_horizons(site, Scan(pixels, settings.ssil_samples, settings.ssil_falloff, 0.05, true))
          .rgb;
  return max(mix(vec3(luminance(light)), light, settings.ssil_saturation), 0.0) *
         settings.ssil_strength;
}

// Radiance, and how far it can be trusted.
vec4 reflection(Site site, float t, uint lobe) {
  float roughness = lobe_roughness(lobe);
  float trust = 1 - smoothstep(0.6, 1.0, roughness / settings.ssr_max_roughness);
  float alpha = roughness * roughness;
  // Sixteen rays would show the lobe's long tail as separate images.
  vec2 random = spread(turn_of(site.texel.xy), 16);
  vec3 direction = mirror_sample(site.to_eye, lobe_normal(lobe), alpha, random * vec2(0.7, 1));
  if (trust == 0 || dot(direction, site.normal) <= 0) return vec4(0);

  float thickness = min(settings.ssr_thickness, view.orthographic != 0 ? 3e38 : t / 50);
  // What a wide lobe's ray steps over, those of its neighbours meet.
  float steps = ceil(settings.ssr_steps * (1 - 0.7 * smoothstep(0.2, 0.5, roughness)));
  Marched ray = march(site, direction, settings.ssr_max_distance, steps, thickness, 1, false);
  if (!ray.found) return vec4(0);
  Hit hit = hit_at(ivec3(round(ray.pixel), site.texel.z));
  vec2 inside = smoothstep(0.0, 0.06, 0.5 - abs(place_of(ray.pixel) - 0.5));
  trust *= inside.x * inside.y * min(5 * (1 - ray.travelled / settings.ssr_max_distance), 1.0) *
           (1 - smoothstep(0.2, 0.6, dot(unpack_normal(hit.normal), direction)));
  float blur = alpha * ray.travelled / max(pixel_width(ray.pixel, hit.t), 1e-18);
  float most = kMostScattered / max(smoothstep(0.03, 0.15, roughness), 1e-4);
  return vec4(surface_light(ray.pixel, site.texel.z, log2(max(blur, 1.0)), most),
              max(trust, 0.0) * settings.ssr_strength);
}

void run(ivec3 here) {
  Surroundings s = surroundings_at(here);
  if (s.normal != vec3(0)) {
    Site site = site_at(here, s.t, s.normal);
#if SSIL
    s.bounce += indirect_light(site);
#endif
#if SSR
    vec4 seen = reflection(site, s.t, s.lobe);
    s.mirrored = mix(s.mirrored, seen.rgb, seen.a);
    s.clear *= 1 - seen.a;
#endif
  }
  write_surroundings(here, s);
}
