// Follows the horizon outward, both ways along a few lines through a pixel, and integrates the
// cosine-weighted sky that it hides (Jimenez et al. 2016). Each rise may also bring light.
#include "shaders/effects/picture.glsl"
#include "shaders/effects/surroundings/depths.glsl"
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

// One way along a line. Angles are from the eye's direction, and are held as cosines.
struct Side {
  vec2 normal;  // along that way, and toward the eye
  float horizon;
};

float sky_above(Side side) {
  float c = clamp(side.horizon, -1.0, 1.0);
  float sine = sqrt(1 - c * c);
  return 2 * (side.normal.y * sine * sine + side.normal.x * (acos(c) - c * sine));
}

// Lets the surface at depth `t` in a pixel raise the horizon, and adds the light that it brings.
void raise_horizon(inout Side side, inout vec3 light, Site site, Scan scan, vec2 at, float t) {
  vec3 offset = (point_at(at, t) - site.position) * (1 / (scan.pixels * site.pixel_width));
  float squared = dot(offset, offset);
  float nearness = inversesqrt(squared);
  if (!(squared < 1 && dot(offset, site.normal) * nearness > scan.bias)) return;
  Side before = side;
  float weight = min((1 - squared * nearness) * (1 / max(scan.falloff, 1e-6)), 1.0);
  side.horizon += weight * max(dot(offset, site.to_eye) * nearness - side.horizon, 0.0);
  if (!scan.lit) return;
  vec3 normal = unpack_normal(hit_at(ivec3(at, site.texel.z)).normal);
  float away_from_us = smoothstep(-0.1, 0.1, dot(normal, offset) * nearness);
  light += surface_light(at, site.texel.z, 1, kMostScattered) *
           (1 - settings.ssil_normal_rejection * away_from_us) *
           (sky_above(before) - sky_above(side));
}

// The share of the sky that is hidden, and in rgb the radiance of what hides it, times that share.
vec4 scan_horizons(Site site, Scan scan) {
  if (scan.pixels < 1) return vec4(0);
  int slices = max(scan.samples / 12, 1);
  float steps = scan.samples / (2 * slices);
  vec2 jitter = spread(turn_of(site.texel.xy), 16);
  vec2 pixel = vec2(site.texel.xy);
  float own_t = -dot(site.position, site.to_eye) / length(ray_at(pixel).direction);
  vec3 light = vec3(0);
  float hidden = 0;
  float whole = 0;
  int slice = 0;
  do {
    float angle = kPi * (slice + jitter.x) / slices;
    vec2 way = vec2(cos(angle), sin(angle));
    vec3 across = point_at(pixel + way, own_t) - site.position;
    across = normalize((across - site.to_eye * dot(across, site.to_eye)) / site.pixel_width);
    vec2 normal = vec2(dot(site.normal, across), max(dot(site.normal, site.to_eye), 1e-3));
    float level = normalize(normal).x;
    Side ahead = Side(normal, -level);
    Side behind = Side(vec2(-normal.x, normal.y), level);
    float sky = sky_above(ahead) + sky_above(behind);
    // Both ways at once, so that one read is under way during the other.
    float i = 0;
    do {
      float along = (i + jitter.y) * (1 / steps);
      vec2 reach = round(way * mix(1.0, scan.pixels, along * along));
      float t_ahead = surveyed_depth(pixel + reach, site.texel.z);
      float t_behind = surveyed_depth(pixel - reach, site.texel.z);
      raise_horizon(ahead, light, site, scan, pixel + reach, t_ahead);
      raise_horizon(behind, light, site, scan, pixel - reach, t_behind);
    } while (++i < steps);
    whole += sky;
    if (ahead.horizon != -level || behind.horizon != level) {
      hidden += sky - sky_above(ahead) - sky_above(behind);
    }
  } while (++slice < slices);
  // Slices differ in how much sky they hold; over all directions, one holds 4.
  return max(vec4(light, hidden), 0.0) / mix(whole, 4.0 * slices, 0.5);
}
