// A pixel's light from the bundles.
#include "shaders/effects/surroundings/bundles.glsl"
#include "shaders/effects/surroundings/pass.glsl"

const int kLobeRays = 4;

// The size of what bundles miss around a point, which beyond their reach is everything.
float finest_bundle_detail(vec3 position) {
  BundleHeader header = bundle_header();
  float outside = distance(position, to_eye_space(header.cell, header.offset)) - header.radius;
  return 3 * bundle_axis(0).texel_width + max(outside, 0.0);
}

// With which `mirror_sample` gives a direction.
float mirror_density(vec3 to_eye, vec3 normal, float alpha, vec3 direction) {
  vec3 halfway = normalize(to_eye + direction + 1e-6 * normal);
  float cosine = max(dot(halfway, normal), 0.0);
  float d = cosine * cosine * (alpha * alpha - 1) + 1;
  return alpha * alpha * cosine / (4 * kPi * d * d * max(dot(halfway, to_eye), 0.05));
}

// A sixteenth of the axes, and those nearest to a few mirror directions. Each ray counts for both
// lobes, by the balance heuristic (Veach 1995).
void gather_from_bundles(Site site, inout Surroundings s) {
  BundleHeader header = bundle_header();
  vec3 point = site.position - to_eye_space(header.cell, header.offset);
  int own_axes = int(header.axes) / 16;
  int turn = turn_of(site.texel.xy);
  vec3 normal = lobe_normal(s.lobe);
  // Axes are too far apart for a sharper lobe.
  float alpha = max(lobe_roughness(s.lobe) * lobe_roughness(s.lobe), 0.04);

  Tally diffuse = empty_tally();
  Tally specular = empty_tally();
  for (int i = -kLobeRays; i < own_axes; ++i) {
    vec3 wanted = mirror_sample(site.to_eye, normal, alpha,
                                spread(16 * min(-1 - i, 3) * int(i < 0) + turn, 16 * kLobeRays));
    int index = i < 0 ? nearest_axis(wanted, int(header.axes)) : turn * own_axes + i;
    BundleAxis axis = bundle_axis(index);
    bool ahead = dot(axis.forward, site.normal) >= 0;
    vec3 direction = ahead ? axis.forward : -axis.forward;
    if (i < 0 && dot(direction, wanted) < 0) continue;

    // A narrow lobe has few axes, whose texels would show.
    vec2 dither = i < 0 ? spread((5 * turn - 3 * i) % 16, 16) - 0.5 : vec2(0);
    vec3 shift =
        dither.x * axis.texel_width * axis.right + dither.y * axis.texel_height * axis.down;
    shift -= direction * dot(shift, site.normal) / max(dot(direction, site.normal), 0.02);
    Traced ray = trace_bundle(index, axis, point + shift, site.normal, false);
    vec3 sky = ahead ? axis.sky_ahead.rgb : axis.sky_behind.rgb;
    float density = mirror_density(site.to_eye, normal, alpha, i < 0 ? wanted : direction);
    float solid_angle = 1 / (1 / (16 * axis.solid_angle) + kLobeRays * density);
    float cosine = max(dot(direction, normal), 0.0);
    count_ray(diffuse, ray, sky, solid_angle * cosine);
    count_ray(specular, ray, sky, solid_angle * density * min(4 * cosine, 1.0));
  }

  // What the environment gives in other colours than its grey share goes with the bounce.
  vec3 seen = diffuse.sky_seen / diffuse.sky;
  s.open = luminance(seen);
  s.bounce = diffuse.light / diffuse.weight + (seen - s.open) * diffuse_environment(normal);
  s.clear = luminance(specular.sky_seen) / luminance(specular.sky);
  s.mirrored = specular.light / specular.weight;
}
