// Averages surroundings along one axis, within a surface. The filter is a tent, which weighs every
// pixel of the 4x4 pattern alike if its radius is a multiple of 4.
//! option REFLECTED 1
#include "shaders/effects/surroundings/pass.glsl"

layout(location = 1) uniform ivec2 axis;

// In the open, most pixels have nothing to average. Finding that out takes far less than weighing.
bool neighbours_agree(ivec3 here, int radius) {
  uvec2 own = FETCH(first_source, here).zw;
  uvec2 differences = uvec2(0);
  ivec2 last = ivec2(view.size) - 1;
  for (int i = 1; i < radius; ++i) {
    differences |= own ^ FETCH(first_source, ivec3(min(here.xy + i * axis, last), here.z)).zw;
    differences |= own ^ FETCH(first_source, ivec3(max(here.xy - i * axis, 0), here.z)).zw;
  }
  return differences == uvec2(0);
}

void run(ivec3 here) {
#if COMPUTE_STAGE && !LIT
  if (neighbours_agree(here, int(settings.ssao_denoise_radius))) {
    WRITE(first_result, FETCH(first_source, here));
    return;
  }
#endif
  Surroundings own = surroundings_at(here);
  Site site = site_at(here, own.t, own.normal);
  // Indirect light comes from farther away, and needs the wider filter.
  int reflected_radius = settings.ssr_enabled && !settings.ssil_enabled ? 4 : 8;
  float radius = REFLECTED != 0 ? reflected_radius : settings.ssao_denoise_radius;
  float tolerance = site.pixel_width * (REFLECTED != 0 ? 1.5 : settings.ssao_denoise_depth_sigma);
  // A mirror's rays all go one way, and need no averaging.
  float gloss_radius = REFLECTED != 0 ? clamp(40 * lobe_roughness(own.lobe) - 1, 1.0, 4.0) : radius;

  vec4 diffuse = vec4(0);
  vec4 specular = vec4(0);
  vec2 shares = vec2(0);
  vec3 totals = vec3(0);
  // So near, even a lens's rays change evenly.
  Ray ray = ray_at(vec2(here.xy));
  Ray next = ray_at(vec2(here.xy + axis));
  vec2 last = view.size - 1;
  float own_place = dot(vec2(here.xy), vec2(axis));
  float i = 1 - radius;
  if (i < radius && own.normal != vec3(0)) {
    do {
      float away = clamp(own_place + i, 0.0, dot(last, vec2(axis))) - own_place;
      Surroundings other = surroundings_at(ivec3(here.xy + int(away) * axis, here.z));
      vec3 offset = (other.t - own.t) * ray.direction +
                    away * (next.origin - ray.origin + other.t * (next.direction - ray.direction));
      float off_plane = dot(offset, own.normal + other.normal) * (0.5 / tolerance);
      off_plane *= off_plane;
      float alike =
          smoothstep(0.4, 0.85, dot(own.normal, other.normal)) / (1 + off_plane * off_plane);
      vec3 weights = alike * max(vec3(radius, gloss_radius, min(radius, 2.0)) - abs(i), 0.0);
      diffuse += weights.x * vec4(other.bounce, other.open);
      specular += weights.y * vec4(other.mirrored, other.clear);
      shares += weights.xz * vec2(other.unoccluded, other.sun);
      totals += weights;
    } while (++i < radius);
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
