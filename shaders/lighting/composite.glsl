// The light that one sample gathers from the surfaces along its ray.
//! option BLENDING 1
//! option SUN 1
//! option SHADOWS 1
//! option SUNLIT 1
//! option LIGHTS 1
//! option BACKDROP 1
//! option REFRACTION 1
//! option NEXT_PASS 1
#include "shaders/atmosphere/veil.glsl"
#include "shaders/effects/surface_detail.glsl"
#include "shaders/geometry/blend_lists.glsl"
#include "shaders/glass/refraction.glsl"
#include "shaders/glass/shadows.glsl"
#include "shaders/lighting/lights.glsl"
#include "shaders/lighting/shadows.glsl"
#include "shaders/materials/debug.glsl"
#include "shaders/materials/draw_order.glsl"
#include "shaders/materials/draw_state.glsl"

const int kMaxBlendedSurfaces = 64;

struct Layer {
  vec3 radiance;
  float alpha;
  vec3 passed;  // the share of the light from straight behind that comes through where it covers
  bool refracts;
};

#include "shaders/materials/blend_modes.glsl"

// With `exact`, the base colour is the radiance, whatever the exposure.
Layer shade(vec2 pixel, int camera, Hit hit, float behind, Surface surface, Look look, bool exact) {
  MaterialPoint point = material_point(look, surface, false);
  add_surface_detail(point, pixel, camera, hit);
#if SURROUNDINGS
  surround(point, pixel, camera, hit, BACKDROP != 0 ? view.size : shading.picture_size);
#endif
  Bsdf bsdf = make_bsdf(point, -normalize(ray_at(pixel).direction));
  receive_light(surface, point);
  find_reflections(bsdf, surface, camera, BACKDROP != 0 ? view.size : shading.picture_size);

  vec3 radiance =
      point.values.emissive * (shading.exposure * (1 - bsdf.coat_albedo)) +
      point.occlusion * ambient_share(surface.position) * reflect_environment(bsdf, surface.normal);
#if SUN
  vec3 sun = shading.sun_irradiance * sun_share(surface.position, recipient.width) *
             reflect_light(bsdf, shading.to_sun);
#if SHADOWS && !SUNLIT
  sun *= sunlight();
#endif
#if RAY_SHADOWS
  sun = sun_past_casters(sun);
#endif
#if SURROUNDINGS
  sun *= around.sun;
#endif
  radiance += sun;
#endif
#if LIGHTS
  radiance += reflect_lights(surface.position, bsdf);
#endif
  Layer layer = Layer(radiance, (point.values.flags & kIgnoresAlpha) != 0 ? 1 : point.base_color.a,
                      bsdf.transmitted, TRANSMISSION != 0 && refracts(point));
#if REFRACTION
  if (layer.refracts) {
    layer.radiance += refracted(pixel, camera, hit, behind, point, bsdf);
    layer.passed = vec3(0);
  }
#elif TRANSMISSION
  layer.passed *=
      exp(-point.values.absorption * point.values.thickness * thickness_scale(hit.instance));
#endif
#if UNLIT
  if ((point.values.flags & kUnlit) != 0) {
    layer = Layer(point.base_color.rgb * shading.exposure, layer.alpha, vec3(0), false);
  }
#endif
  if (exact) layer = Layer(point.base_color.rgb, layer.alpha, vec3(0), false);
#if NEXT_PASS
  // No rasteriser has tested a next pass's mask.
  if (point.base_color.a < point.values.alpha_cutoff &&
      look.material != look_at(hit.instance).material) {
    layer.alpha = 0;
  }
#endif
#if BLEND_MODES
  layer = in_blend_mode(layer, draw_at(look.material).state);
#endif
#if FADES
  layer.alpha *= fade_share(draw_at(look.material), surface, behind);
#endif
#if DEBUG_VIEW
  layer = Layer(material_input(point, surface), 1, vec3(0), false);
#endif
  return layer;
}

#include "shaders/styles/coats.glsl"

// Blended surfaces, front to back, over the opaque one or the background. Alpha is premultiplied.
vec4 composite(vec2 pixel, int camera, Hit opaque, uint blended) {
#if FOG && FOG_VIEW
  return vec4(fog_view(pixel, camera, opaque), 1);
#endif
  vec3 sum = vec3(0);
  // Of the light from behind the surfaces so far: what reaches the eye, and what does so without
  // touching any of them.
  vec3 through = vec3(1);
  float uncovered = 1;
#if TRACED_GLASS
  vec4 traced = traced_radiance(pixel, camera);
  if (traced.a < 0) return vec4(traced.rgb, 1);
#endif
#if BLENDING && !BARE
  Hit last = Hit(0, 0, 0, -3e38);
  uint glass = kNothing;
#if DRAW_ORDER
  Rank rank = kFirstRank;
  int stencil = stencil_of(blended, opaque);
  float xray_share = 1;
#endif
  for (int count = 0; largest(through) > 1e-4; ++count) {
    uint list = count < kMaxBlendedSurfaces ? blended : 0;
#if DRAW_ORDER
    last = ranked_behind(list, stencil, rank);
#else
    last = blended_behind(list, last);
#endif
    bool final = last.instance == kNothing;
    if (final && opaque.instance == kNothing) break;
    find_veil(pixel, camera, final ? opaque : last);
#if TRACED_GLASS
    Layer layer = Layer(traced.rgb, 1, vec3(0), false);
    if (final || traced.a == 0 || !is_traced(flags_at(last.instance), look_at(last.instance)))
      layer = shade_styled(pixel, camera, final ? opaque : last, opaque.t);
#else
    Layer layer = shade_styled(pixel, camera, final ? opaque : last, opaque.t);
#endif
    layer.radiance = veiled(layer.radiance, final ? vec3(0) : layer.passed);
#if DRAW_ORDER
    if (!final && is_xray(last, draw_of(last.instance), opaque)) {
      // One flat layer, however many surfaces are hidden here.
      vec4 color = draw_of(last.instance).xray_color;
      layer = Layer(color.rgb * shading.exposure, color.a * xray_share, vec3(0), false);
      xray_share = 0;
    }
#endif
    uint id = final ? 0 : look_at(last.instance).id;
    if (BACKDROP != 0 && layer.refracts && (glass == kNothing || glass == id)) {
      // The backdrop is what lies behind the nearest glass.
      glass = id;
      sum = vec3(0);
      through = vec3(1);
      continue;
    }
    float alpha = final ? 1 : layer.alpha;
    sum += through * alpha * layer.radiance;
    through *= 1 - alpha + alpha * layer.passed;
    uncovered *= 1 - alpha;
    if (final) break;
  }
#elif !BARE
  if (opaque.instance != kNothing) {
    vec3 radiance = shade_styled(pixel, camera, opaque, 0).radiance;
    find_veil(pixel, camera, opaque);
    return vec4(veiled(radiance, vec3(0)), 1);
  }
#endif
  // A backdrop leaves out the background that all colours share, for the glass to look up by
  // itself, unless the atmosphere makes that more than a matter of direction.
  uncovered = BACKDROP != 0 && !has_atmosphere() ? -largest(-through)
                                                 : uncovered * (1 - shading.background_alpha);
  sum += (through - uncovered) * veiled_background(pixel, camera);
  return vec4(BLEND_MODES != 0 ? max(sum, 0.0) : sum, 1 - uncovered);
}
