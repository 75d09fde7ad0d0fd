// Shades each distinct surface of a pixel once, blends, and applies the tone curve.
//! option SAMPLES 1 4 8
//! option BLENDING 1
//! option SUN 1
//! option SHADOWS 1
//! option LIGHTS 1
//! option COLOR 1
//! option LINEAR 1
#include "shaders/effects/tone.glsl"
#include "shaders/geometry/blend_lists.glsl"
#include "shaders/gl/screen_pass.glsl"
#include "shaders/lighting/environment.glsl"
#include "shaders/lighting/lights.glsl"
#include "shaders/lighting/shadows.glsl"
#include "shaders/materials/material.glsl"

FLOAT_OUTPUT(0, color);
FLOAT_OUTPUT(1, linear);

const int kMaxBlendedSurfaces = 64;

// Radiance, and the surface's alpha. With no hit, the background's.
vec4 shade(vec2 pixel, Hit hit) {
  vec3 direction = normalize(ray_at(pixel).direction);
  if (hit.instance == kNothing) return background(direction);

  Surface surface = surface_at(pixel, hit);
  Look look = look_at(hit.instance);
  MaterialRecord record = material_at(look.material);
  vec4 base_color = base_color_at(look, record, surface);
  vec2 metallic_roughness = unpackUnorm2x16(look.metallic_roughness);
  Bsdf bsdf = make_bsdf(base_color.rgb, metallic_roughness.x, metallic_roughness.y,
                        record.reflectance, surface.normal, -direction);

  vec3 radiance = record.emissive * shading.exposure + reflect_environment(bsdf);
#if SUN
  vec3 sun = shading.sun_irradiance * reflect_light(bsdf, shading.to_sun);
#if SHADOWS
  sun *= sunlight(hit.t, surface.position, surface.normal);
#endif
  radiance += sun;
#endif
#if LIGHTS
  radiance += reflect_lights(surface.position, bsdf);
#endif
  return vec4(radiance, base_color.a);
}

// One sample's blended surfaces, front to back, over its opaque one. Alpha is premultiplied.
vec4 composite(vec2 pixel, Hit opaque, uint blended) {
#if BLENDING
  vec4 sum = vec4(0);
  Hit last = Hit(0, 0, 0, -3e38);
  for (int count = 0; sum.a < 0.9999; ++count) {
    last = blended_behind(count < kMaxBlendedSurfaces ? blended : 0, last);
    bool final = last.instance == kNothing;
    vec4 shaded = shade(pixel, final ? opaque : last);
    float alpha = final && opaque.instance != kNothing ? 1 : shaded.a;
    sum += (1 - sum.a) * alpha * vec4(shaded.rgb, 1);
    if (final) break;
  }
  return sum;
#else
  vec4 shaded = shade(pixel, opaque);
  return vec4(shaded.rgb, opaque.instance != kNothing ? 1 : shaded.a);
#endif
}

uint blended_at(ivec3 texel) { return BLENDING != 0 ? first_blended(texel) : 0; }

#if SAMPLES > 1

bool same_surface(Hit a, Hit b) {
  vec2 turn = abs(unpackSnorm2x16(a.normal) - unpackSnorm2x16(b.normal));
  return a.instance == b.instance && a.face == b.face && max(turn.x, turn.y) < 0.06 &&
         abs(a.t - b.t) <= 0.01 * abs(a.t);
}

vec4 resolve(ivec3 here) {
  Hit hits[SAMPLES];
  uint blended[SAMPLES];
  for (int i = 0; i < SAMPLES; ++i) {
    hits[i] = hit_at(here + ivec3(0, 0, i * shading.camera_count));
    blended[i] = blended_at(here + ivec3(0, 0, i * shading.camera_count));
  }
  vec4 sum = vec4(0);
  for (uint waiting = (1u << SAMPLES) - 1; waiting != 0;) {
    // Constant indices keep the arrays in registers.
    int first = findLSB(waiting);
    Hit hit = hits[0];
    uint list = blended[0];
    for (int i = 1; i < SAMPLES; ++i) {
      if (i == first) {
        hit = hits[i];
        list = blended[i];
      }
    }
    // The samples that see this surface are shaded together, at their centroid.
    vec4 total = vec4(0);
    vec2 normal = vec2(0);
    for (int i = 0; i < SAMPLES; ++i) {
      bool alike = (waiting >> i & 1u) != 0 && (list | blended[i]) == 0 && same_surface(hit, hits[i]);
      if (i == first || alike) {
        total += vec4(shading.sample_offsets[i].xy, hits[i].t - hit.t, 1);
        normal += unpackSnorm2x16(hits[i].normal);
        waiting &= ~(1u << i);
      }
    }
    hit.t += total.z / total.w;
    hit.normal = packSnorm2x16(normal / total.w);
    sum += total.w * composite(here.xy + total.xy / total.w, hit, list);
  }
  return sum / SAMPLES;
}

#else

vec4 resolve(ivec3 here) {
  return composite(here.xy, hit_at(here), blended_at(here));
}

#endif

// The sky's slow gradient would show as bands in eight bits. A 4x4 Bayer pattern, in bytes.
float background_dither(ivec3 here) {
  int mixed = here.x ^ here.y;
  int rank = (mixed & 1) * 8 + (here.y & 1) * 4 + (mixed & 2) + (here.y >> 1 & 1);
  return hit_at(here).instance == kNothing ? shading.background_dither * (rank - 7.5) / 16 : 0;
}

void run(ivec3 here) {
  vec4 radiance = has_ray(here.xy) ? resolve(here) : vec4(0, 0, 0, shading.background_alpha);
#if LINEAR
  WRITE(linear, radiance);
#endif
#if COLOR
  // Devices differ in how they would round.
  vec4 shown = vec4(to_display(radiance.rgb / max(radiance.a, 1e-6)), radiance.a);
  WRITE(color, round(shown * 255 + vec4(vec3(background_dither(here)), 0)) / 255);
#endif
}
