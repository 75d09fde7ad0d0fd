// Follows the horizon outward, both ways along a few lines through a pixel, and integrates the
// cosine-weighted sky that it hides (Jimenez et al. 2016). Each rise may also bring light.
#include "shaders/effects/picture.glsl"
#include "shaders/effects/surroundings/pass.glsl"

struct Scan {
  float pixels;  // the radius
  int samples;
  float falloff;
  float bias;
  bool lit;
};

// Where rays scatter, more would show the few that meet a small lamp as blotches.
const float kMostScattered = 4;

// Of the surfaces around a pixel of `picture`, which has no background.
vec3 surface_light(vec2 pixel, int camera, float level, float most) {
  vec4 c = textureLod(picture, vec3(place_of(pixel), camera), level);
  return c.rgb / max(max(c.a, 1e-3), brightest(c.rgb) / most);
}

// From the eye's direction to an angle, for a normal at the angle `tilt` in the same slice.
float arc(float angle, float tilt) {
  return cos(tilt) - cos(2 * angle - tilt) + 2 * angle * sin(tilt);
}

// The share of the sky that is hidden, and in rgb the radiance of what hides it, times that share.
vec4 scan_horizons(Site site, Scan scan) {
  if (scan.pixels < 1) return vec4(0);
  int slices = max(scan.samples / 12, 1);
  int steps = scan.samples / (2 * slices);
  int turn = turn_of(site.texel.xy);
  vec2 jitter = spread(turn, 16);
  vec2 pixel = vec2(site.texel.xy);
  float radius = scan.pixels * site.pixel_width;
  vec3 ahead = normalize(ray_at(pixel).direction);
  vec4 sum = vec4(0);
  float whole = 0;
  for (int side = 0; side < 2 * slices; ++side) {
    float angle = kPi * (side + jitter.x) / slices;
    vec2 way = vec2(cos(angle), sin(angle));
    vec3 across =
        point_at(pixel + way, dot(site.position, ahead) / length(ray_at(pixel).direction)) -
        site.position;
    across = normalize((across - ahead * dot(across, ahead)) / site.pixel_width);
    vec2 normal = vec2(dot(site.normal, across), max(dot(site.normal, site.to_eye), 1e-3));
    float tilt = atan(normal.x, normal.y);
    float horizon = tilt + kPi / 2;
    float sky = length(normal) * arc(horizon, tilt);
    whole += sky;
    for (int i = 0; i < steps; ++i) {
      float along = (i + jitter.y) / steps;
      vec2 at = round(pixel + way * mix(1.0, scan.pixels, along * along));
      if (!in_picture(at)) break;
      Hit hit = hit_at(ivec3(at, site.texel.z));
      vec3 offset = (point_at(at, hit.t) - site.position) / radius;
      float away = length(offset);
      if (hit.instance == kNothing || away >= 1 || dot(offset, site.normal) <= scan.bias * away) {
        continue;
      }
      float rise = horizon - acos(clamp(dot(offset, site.to_eye) / away, -1.0, 1.0));
      horizon -= max(rise, 0.0) * min((1 - away) / max(scan.falloff, 1e-6), 1.0);
      float left = length(normal) * arc(horizon, tilt);
      vec3 light = vec3(0);
      if (scan.lit) {
        float away_from_us = smoothstep(-0.1, 0.1, dot(unpack_normal(hit.normal), offset) / away);
        light = surface_light(at, site.texel.z, 1, kMostScattered) *
                (1 - settings.ssil_normal_rejection * away_from_us);
      }
      sum += (sky - left) * vec4(light, 1);
      sky = left;
    }
  }
  // Slices differ in how much sky they hold; over all directions, a pair holds 4.
  return max(sum, 0.0) / mix(whole, 4.0 * slices, 0.5);
}
