// Ghosts are the picture's bright parts again, each scaled about the middle (Chapman 2013).
#include "shaders/effects/picture.glsl"

layout(binding = kGhostUnit) uniform sampler2DArray ghost_glow;
layout(binding = kStreakUnit) uniform sampler2DArray streak_glow;

vec3 lens_flare(vec3 place) {
  // Each ghost's coating, and the inverse of its magnification.
  const vec4 ghosts[4] = {vec4(1.0, 0.8, 0.5, -0.7), vec4(0.5, 1.0, 0.7, -1.4),
                          vec4(0.9, 0.6, 1.0, -3.1), vec4(1.0, 0.9, 0.7, 2.2)};
  vec3 sum = vec3(0);
  for (int i = 0; i < 4; ++i) {
    vec2 from = (place.xy - 0.5) * ghosts[i].w;
    vec2 inside = smoothstep(0.0, 0.12, 0.5 - abs(from));
    sum += textureLod(ghost_glow, vec3(from + 0.5, place.z), 0).rgb * ghosts[i].rgb *
           (inside.x * inside.y);
  }
  return settings.lens_flare_tint *
         (0.05 * settings.lens_flare_ghost_strength * sum +
          settings.lens_flare_streak_strength * textureLod(streak_glow, place, 0).rgb);
}
