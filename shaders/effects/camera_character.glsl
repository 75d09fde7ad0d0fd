// The small faults of a real camera. `moment` stands for the simulation time.
#include "shaders/effects/picture.glsl"

// Five wavelengths, so that a wide fringe is a rainbow and not three copies.
vec4 chromatic_aberration(vec2 pixel, int camera) {
  vec2 shift = (pixel - pixel_at(vec2(0.5))) * (0.05 * settings.chromatic_aberration_strength);
  vec4 sum = vec4(0);
  for (float band = -2; band <= 2; ++band) {
    vec3 seen = max(1 - abs(band - vec3(-1.5, 0, 1.5)) / vec3(1, 2, 1), 0.0) * vec3(1, 0.5, 1);
    sum += picture_at(pixel + shift * (band / 1.5), camera) * vec4(seen, dot(seen, vec3(1.0 / 3)));
  }
  return sum;
}

// The fourth power of the cosine, for a lens whose corners are 35 degrees off its axis, rescaled.
float vignette(vec2 pixel) {
  vec2 offset = 2 * (pixel - pixel_at(vec2(0.5))) / length(picture_size());
  float cos2 = 1 / (1 + 0.5 * dot(offset, offset));
  return max(1 - settings.vignette_strength * (1 - cos2 * cos2) * 1.8, 0.0);
}

// From -1 to 1, and more often near 0.
float grain(vec2 pixel, uint seed) {
  vec3 noise = random3(uvec3(pixel, seed));
  return noise.x - noise.y;
}

// Film is grainiest where half of its crystals are exposed.
vec3 film_grain(vec3 shown, vec2 pixel, uint moment) {
  float level = clamp(luminance(shown), 0.0, 1.0);
  return shown + settings.film_grain_strength * 2 * sqrt(level * (1 - level)) *
                     grain(pixel, moment + uint(settings.film_grain_seed));
}

bool in_letterbox_bar(vec2 pixel) {
  vec2 size = picture_size();
  vec2 window = min(size, size.yx * vec2(settings.letterbox_aspect, 1 / settings.letterbox_aspect));
  return any(greaterThan(abs(pixel - pixel_at(vec2(0.5))), window / 2));
}
