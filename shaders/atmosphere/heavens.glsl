// The discs of the sun and the moon, and the stars. `width` is the angle that a pixel spans. What
// is smaller is drawn wider and fainter, so that it neither flickers nor gains light.
#include "shaders/atmosphere/noise.glsl"
#include "shaders/effects/common.glsl"

// Brighter would only make every blur of it ragged.
const float kBrightestDisc = 500;

// Radiance for a unit of irradiance.
float disc(vec3 direction, vec4 body, float width) {
  float radius = max(body.w, width);
  return clamp(0.5 + (radius - distance(direction, body.xyz)) / width, 0.0, 1.0) /
         (kPi * radius * radius);
}

vec3 sun_disc(vec3 direction, float width) {
  float peak = disc(sky.sun.xyz, sky.sun, width);
  vec3 radiance = sky.sun_irradiance * peak;
  return radiance * (min(kBrightestDisc / max(brightest(radiance), 1e-9), 1.0) *
                     disc(direction, sky.sun, width) / peak);
}

// A ball that the sun lights, with dark seas. It is held to what leaves those visible.
vec3 moon_disc(vec3 direction, float width) {
  float covered = disc(direction, sky.moon, width);
  if (covered == 0) return vec3(0);
  vec3 across = (direction - sky.moon.xyz) / max(sky.moon.w, width);
  vec3 normal = across - sky.moon.xyz * sqrt(max(1 - dot(across, across), 0.0));
  float lit = smoothstep(
      -0.05, 0.2,
      dot(normal, sky.sun.xyz) + 0.2 * max(-dot(sky.sun.xyz, sky.moon.xyz) - 0.9, 0.0) * 10);
  float seas =
      mix(0.55, 1.0, smoothstep(0.35, 0.6, smooth_noise(2.5 * normal * mat3(sky.star_axes), 0u)));
  float peak = disc(sky.moon.xyz, sky.moon, width);
  vec3 radiance = sky.moon_irradiance * peak;
  return radiance * (lit * seas * covered / peak / (1 + brightest(radiance) / 1.6));
}

// One in each cell of a cube's faces, most of them faint.
vec3 stars(vec3 direction, float width) {
  const float cells = 28;
  vec3 fixed_direction = direction * mat3(sky.star_axes);
  int face = cube_face(fixed_direction);
  vec3 seen = on_cube_face(face, fixed_direction);
  vec2 cell = floor(seen.xy / seen.z * cells);
  vec3 random = random3(uvec3(cell + cells, face + 8 * sky.seed));
  vec3 star = normalize(vec3((cell + 0.2 + 0.6 * random.xy) / cells, 1));
  float radius = clamp(0.6 * width, 3e-4, 3e-3);
  float away = distance(seen, star) / radius;
  // Each magnitude has about three times as many as the one before.
  float irradiance = 1e-8 * pow(random.z + 2e-3, -0.9);
  vec3 color = mix(vec3(1.2, 0.95, 0.75), vec3(0.8, 0.95, 1.3), fract(64 * random.x));
  return color * (sky.stars * irradiance * exp(-away * away) / (radius * radius));
}

vec3 heavens(vec3 direction, float width) {
  vec3 radiance = sun_disc(direction, width) + moon_disc(direction, width);
  if (sky.stars > 0 && disc(direction, sky.moon, width) == 0) {
    radiance += stars(direction, width) * exp(-(0.1 + sky.air.haze) / max(direction.z, 1e-3));
  }
  return radiance * smoothstep(-width, width, direction.z);
}
