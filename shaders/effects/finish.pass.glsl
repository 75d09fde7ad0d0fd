// All per-pixel effects and the tone curve, in one pass from the whole picture to a strip of it.
//! option COLOR 1
//! option LINEAR 1
//! option CHROMATIC_ABERRATION 1
//! option BLOOM 1
//! option LENS_FLARE 1
//! option STARBURST 1
//! option VIGNETTE 1
//! option WHITE_BALANCE 1
//! option COLOR_GRADE 1
//! option LUT 1
//! option NIGHT_VISION 1
//! option THERMAL 1
//! option FILM_GRAIN 1
//! option DITHER 1
//! option POSTERIZE 1
//! option SCANLINES 1
//! option LETTERBOX 1
//! option HISTOGRAM 1
//! option DEBUG 1
#include "shaders/effects/background_dither.glsl"
#include "shaders/effects/bloom.glsl"
#include "shaders/effects/color.glsl"
#include "shaders/effects/histogram.glsl"
#include "shaders/effects/lens_flare.glsl"
#include "shaders/effects/looks.glsl"
#include "shaders/effects/starburst.glsl"
#include "shaders/effects/tone.glsl"
#include "shaders/effects/warp.glsl"
#include "shaders/gl/screen_pass.glsl"

// A hash of the simulation time.
layout(location = 1) uniform uint moment;

FLOAT_OUTPUT(0, color);
FLOAT_OUTPUT(1, linear);

vec4 radiance_at(vec2 pixel, int camera) {
  vec2 source = source_pixel(pixel);
  vec3 place = vec3(place_of(source), camera);
#if CHROMATIC_ABERRATION
  vec4 c = chromatic_aberration(source, camera);
#elif PIXELATE || LENS_DISTORTION
  vec4 c = picture_at(source, camera);
#else
  vec4 c = texelFetch(picture, ivec3(pixel, camera), 0);
#endif
  vec3 unlit = c.rgb;
#if BLOOM
  c.rgb = bloom(c.rgb, place);
#endif
#if LENS_FLARE
  c.rgb += lens_flare(place);
#endif
#if STARBURST
  c.rgb += starburst(source, camera);
#endif
  // Light that spills onto a transparent background needs some alpha to show.
  c.a += (1 - c.a) * clamp(brightest(c.rgb - unlit), 0.0, 1.0);
  c.rgb = min(c.rgb, 1e12);
  if (VIGNETTE != 0) c.rgb *= vignette(source);
  if (WHITE_BALANCE != 0) c.rgb = white_balance(c.rgb);
  if (COLOR_GRADE != 0) c.rgb = color_grade(c.rgb / max(c.a, 1e-6), LUT != 0) * c.a;
  return c;
}

vec4 displayed(vec4 radiance, vec2 pixel, ivec3 here) {
  vec2 cell = PIXELATE != 0 ? pixelate(pixel) : pixel;
  vec3 straight = radiance.rgb / max(radiance.a, 1e-6);
  vec3 c = to_display(straight);
#if LUT
  c = look_up(c);
#endif
  if (NIGHT_VISION != 0) c = night_vision(c, luminance(straight), cell, moment);
  if (THERMAL != 0) c = thermal(c, luminance(straight));
  if (FILM_GRAIN != 0) c = film_grain(c, cell, moment);
  if (DITHER != 0) c += settings.dither_strength / 255 * (2 * gradient_noise(cell) - 1);
  if (DITHER == 0 && PIXELATE == 0) c += background_dither(here) / 255;
  if (POSTERIZE != 0) c = posterize(c);
  if (SCANLINES != 0) c *= scanlines(pixel.y);
  vec4 shown = vec4(c, radiance.a);
  if (LETTERBOX != 0 && in_letterbox_bar(pixel)) shown = vec4(encode(settings.letterbox_color), 1);
#if HISTOGRAM
  shown = histogram(shown, pixel, here.z);
#endif
  return shown;
}

void run(ivec3 here) {
  load_shading();
  vec2 pixel = vec2(here.x, here.y + view.top_row);
  vec4 radiance = radiance_at(pixel, here.z);
#if LINEAR
  WRITE(linear, radiance);
#endif
#if COLOR
  vec4 shown = DEBUG != 0 ? radiance : displayed(radiance, pixel, here);
  WRITE(color, round(clamp(shown, 0.0, 1.0) * 255) / 255);
#endif
}
