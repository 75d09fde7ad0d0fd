// Averages surroundings along one axis, within a surface. The filter is a tent, which weighs every
// pixel of the 4x4 pattern alike if its radius is a multiple of 4.
//! option REFLECTED 1
#include "shaders/effects/surroundings/pass.glsl"

layout(location = 1) uniform ivec2 axis;

void run(ivec3 here) {
  Surroundings own = surroundings_at(here);
  Site site = site_at(here, own.t, own.normal);
  // Indirect light comes from farther away, and needs the wider filter.
  int reflected_radius = settings.ssr_enabled && !settings.ssil_enabled ? 4 : 8;
  int radius = REFLECTED != 0 ? reflected_radius : settings.ssao_denoise_radius;
  float tolerance = site.pixel_width * (REFLECTED != 0 ? 1.5 : settings.ssao_denoise_depth_sigma);
  // A mirror's rays all go one way, and need no averaging.
  float gloss_radius = REFLECTED != 0 ? clamp(40 * lobe_roughness(own.lobe) - 1, 1.0, 4.0) : radius;

  vec4 diffuse = vec4(0);
  vec4 specular = vec4(0);
  vec2 shares = vec2(0);
  vec3 totals = vec3(0);
  for (int i = 1 - radius; i < radius && own.normal != vec3(0); ++i) {
    ivec2 at = clamp(here.xy + i * axis, ivec2(0), ivec2(view.size) - 1);
    Surroundings other = surroundings_at(ivec3(at, here.z));
    float off_plane = dot(point_at(vec2(at), other.t) - site.position,
                          normalize(own.normal * 1.01 + other.normal));
    off_plane /= tolerance;
    float alike = smoothstep(0.4, 0.85, dot(own.normal, other.normal)) /
                  (1 + off_plane * off_plane * off_plane * off_plane);
    vec3 weights = alike * max(vec3(radius, gloss_radius, min(radius, 2)) - abs(i), 0.0);
    diffuse += weights.x * vec4(other.bounce, other.open);
    specular += weights.y * vec4(other.mirrored, other.clear);
    shares += weights.xz * vec2(other.unoccluded, other.sun);
    totals += weights;
  }
  if (totals.z > 0) {
    // Two passes leave the square of what one leaves.
    float share = REFLECTED != 0 ? 1.0 : 1 - sqrt(1 - settings.ssao_denoise_strength);
    own.bounce = mix(own.bounce, diffuse.rgb / totals.x, share);
    own.mirrored = mix(own.mirrored, specular.rgb / totals.y, share);
    own.clear = mix(own.clear, specular.a / totals.y, share);
    if (REFLECTED == 0) {
      own.open = mix(own.open, diffuse.a / totals.x, share);
      own.unoccluded = mix(own.unoccluded, shares.x / totals.x, share);
      own.sun = mix(own.sun, shares.y / totals.z, share);
    }
  }
  write_surroundings(here, own);
}
