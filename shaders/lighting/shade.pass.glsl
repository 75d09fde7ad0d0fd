// Shades each distinct surface of a pixel once, blends, and applies the tone curve.
//! option SAMPLES 1 4 8
//! option COLOR 1
//! option LINEAR 1
//! option HALF_FLOATS 1
#include "shaders/effects/background_dither.glsl"
#include "shaders/effects/tone.glsl"
#include "shaders/gl/screen_pass.glsl"
#include "shaders/lighting/composite.glsl"
#include "shaders/weather/drops.glsl"

FLOAT_OUTPUT(0, color);
FLOAT_OUTPUT(1, linear);

uint blended_at(ivec3 texel) { return BLENDING != 0 && BARE == 0 ? first_blended(texel) : 0; }

#if SAMPLES > 1

bool same_surface(Hit a, Hit b) {
  vec2 turn = abs(unpackSnorm2x16(a.normal) - unpackSnorm2x16(b.normal));
  return a.instance == b.instance && a.face == b.face && max(turn.x, turn.y) < 0.06 &&
         abs(a.t - b.t) <= 0.01 * abs(a.t);
}

Hit hits[SAMPLES];
uint blended[SAMPLES];

void read_samples(ivec3 here, uint wanted) {
  for (int i = 0; i < SAMPLES; ++i) {
    ivec3 texel = here + ivec3(0, 0, int(wanted >> i & 1u) * i * shading.camera_count);
    hits[i] = hit_at(texel);
    blended[i] = blended_at(texel);
  }
}

vec4 resolve(ivec3 here) {
  vec4 sum = vec4(0);
  uint waiting = (1u << SAMPLES) - 1;
  if (ON_CPU != 0) read_samples(here, waiting);
  do {
    // A GPU reads anew for each surface: most pixels have one, and shading needs the registers.
    if (ON_CPU == 0) read_samples(here, waiting);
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
      bool alike =
          (waiting >> i & 1u) != 0 && (list | blended[i]) == 0 && same_surface(hit, hits[i]);
      if (i == first || alike) {
        total += vec4(shading.sample_offsets[i].xy, hits[i].t - hit.t, 1);
        normal += unpackSnorm2x16(hits[i].normal);
        waiting &= ~(1u << i);
      }
    }
    hit.t += total.z / total.w;
    hit.normal = packSnorm2x16(normal / total.w);
    sum += total.w * composite(here.xy + total.xy / total.w, here.z, hit, list);
  } while (waiting != 0);
  return sum / SAMPLES;
}

#else

vec4 resolve(ivec3 here) { return composite(here.xy, here.z, hit_at(here), blended_at(here)); }

#endif

void run(ivec3 here) {
  load_shading();
  vec4 radiance = has_ray(here.xy) ? resolve(here) : vec4(0, 0, 0, shading.background_alpha);
#if PRECIPITATION
  if (has_ray(here.xy)) radiance = behind_drops(radiance, here);
#endif
#if LINEAR
  WRITE(linear, HALF_FLOATS != 0 ? min(radiance, 6e4) : radiance);
#endif
#if COLOR
  // Devices differ in how they would round.
  vec4 shown = vec4(to_display(radiance.rgb * (1 / max(radiance.a, 1e-6))), radiance.a);
  WRITE(color, round(shown * 255 + vec4(vec3(background_dither(here)), 0)) * (1.0 / 255));
#endif
#if !COMPUTE_STAGE
  // llvmpipe compiles a shader twice unless it might discard. Mesa unrolls no loop after that.
  if (here.x < 0) discard;
#endif
}
