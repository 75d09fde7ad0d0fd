// Works out what shades each pixel's surface. The result is noisy, in a pattern of 4x4 pixels.
//! option SSAO 1
//! option CONTACT_AO 1
//! option CONTACT_SHADOWS 1
//! option GLOBAL_ILLUMINATION 1
//! option LOBES 1
#include "shaders/effects/lattice/gathered.glsl"
#include "shaders/effects/surface_detail.glsl"
#include "shaders/effects/surroundings/horizons.glsl"
#include "shaders/effects/surroundings/march.glsl"
#include "shaders/lighting/shading.glsl"

// Of the surfaces that are surveyed. What shades them is in the surface buffer.
Hit surveyed_at(ivec3 texel) { return unpack_hit(FETCH(first_source, texel)); }

// Of the two neighbours along an axis, the step to the one that is nearer in depth.
vec3 surface_step(Site site, float t, ivec2 axis) {
  vec3 best = point_at(vec2(site.texel.xy + axis), t) - site.position;
  float least = 3e38;
  for (int side = -1; side <= 1; side += 2) {
    vec2 at = vec2(site.texel.xy + side * axis);
    if (!in_picture(at)) continue;
    Hit hit = surveyed_at(ivec3(at, site.texel.z));
    if (hit.instance == kNothing || abs(hit.t - t) >= least) continue;
    least = abs(hit.t - t);
    best = side * (point_at(at, hit.t) - site.position);
  }
  return best / site.pixel_width;
}

float ambient_occlusion(Site site, float t, float most_pixels) {
  if (!settings.ssao_geometry_aware) {
    site.normal =
        normalize(cross(surface_step(site, t, ivec2(0, 1)), surface_step(site, t, ivec2(1, 0))));
  }
  float pixels = settings.ssao_radius;
  if (settings.ssao_radius_unit == kRadiusUnitMetres) pixels /= site.pixel_width;
  pixels = min(pixels, settings.ssao_max_pixel_radius);
  if (most_pixels > 0) pixels = min(pixels, most_pixels);
  Scan scan = Scan(pixels, settings.ssao_samples, settings.ssao_falloff, settings.ssao_bias, false);
  return scan_horizons(site, scan).a;
}

float contact_occlusion(Site site) {
  float pixels = clamp(settings.contact_ao_radius / site.pixel_width, 3.0, 64.0);
  Scan scan = Scan(pixels, settings.contact_ao_samples, settings.contact_ao_falloff, 0.1, false);
  return scan_horizons(site, scan).a;
}

float contact_shadow(Site site) {
  if (dot(site.normal, shading.to_sun) <= 0) return 0;
  float reach = settings.contact_shadows_length;
  Marched ray = march(site, shading.to_sun, reach, 12, settings.contact_shadows_thickness,
                      0.5 + spread(turn_of(site.texel.xy) >> 2, 4).x / 2, true);
  return ray.found ? min(3 * (1 - ray.travelled / reach), 1.0) : 0.0;
}

// Linear, so that the noise averages out; with a soft floor at 0 for strengths above 1.
float remaining(float hidden, float strength) {
  hidden = min(hidden, 1.0);
  return strength > 1 ? pow(1.000001 - hidden, strength) : 1 - strength * hidden;
}

void run(ivec3 here) {
  load_shading();
  Surroundings s = kAlone;
  Hit hit = surveyed_at(here);
  if (hit.instance != kNothing) {
    s.t = hit.t;
    s.normal = unpack_normal(hit.normal);
    Site site = site_at(here, s.t, s.normal);
#if LOBES
    Surface surface = surface_at(vec2(here.xy), hit);
    MaterialPoint point = material_point(look_at(hit.instance), surface, false);
    add_surface_detail(point, vec2(here.xy), here.z, hit);
    s.lobe = mirrors_by_coat(point)
                 ? pack_lobe(point.clearcoat_normal, point.values.clearcoat_roughness)
                 : pack_lobe(point.normal, point.roughness);
#endif
    float cell = 0;
#if GLOBAL_ILLUMINATION
    Gathered gathered = gathered_near(here, site.position, site.normal, site.pixel_width);
    cell = gathered.cell;
    s.bounce = gathered.diffuse.rgb;
    s.open = gathered.diffuse.a;
    s.mirrored = gathered.specular.rgb;
    s.clear = gathered.specular.a;
#endif
#if SSAO
    s.unoccluded *= remaining(ambient_occlusion(site, s.t, 2 * cell), settings.ssao_strength);
#endif
#if CONTACT_AO
    s.unoccluded *= remaining(contact_occlusion(site), settings.contact_ao_strength);
#endif
#if CONTACT_SHADOWS
    s.sun = 1 - settings.contact_shadows_strength * contact_shadow(site);
#endif
#if GLOBAL_ILLUMINATION && LOBES
    // What is too near for the lattice bounces light too, about as this surface does.
    s.unoccluded /= 1 - min(luminance(point.base_color.rgb), 0.999) * (1 - s.unoccluded);
#endif
  }
  write_surroundings(here, s);
}
