// Shades a surface on the chosen path.
#include "shaders/glass/seen.glsl"
// Which these use.
#include "shaders/glass/round.glsl"

// The `bits` of a fork or a landing.
uint path_bits(uint path, int bounces, bool mirrored, bool likely) {
  return path | bounces << 20 | uint(mirrored) << 28 | uint(likely) << 29;
}
uint path_of(uint bits) { return bits % kMostRoundPaths; }
int bounces_of(uint bits) { return int(bits >> 20 & 0xffu); }
bool was_mirrored(uint bits) { return (bits >> 28 & 1u) != 0u; }
bool is_likely(uint bits) { return (bits >> 29 & 1u) != 0u; }

// Of the four pairs of numbers that decide what happens there.
uint first_dimension(uint bits) { return 4 * bounces_of(bits) + (was_mirrored(bits) ? 1024 : 0); }

// With what `met` has been given.
Landing landing_on(Ray ray, Crossing crossing, float width, uint bits) {
  return Landing(ray.origin, crossing.t, ray.direction, width, vec3(0), 0u, crossing.record,
                 crossing.face, met.ratio, bits | uint(met.leaving) << 30);
}

Layer shade_landing(Landing landing, out Normals normals) {
  met.ratio = landing.ratio;
  met.leaving = (landing.bits >> 30 & 1u) != 0u;
  // On a branch that is there by chance, a highlight would be a firefly.
  met.glints = is_likely(landing.bits);
  light_sample = sample_pair(first_dimension(landing.bits) + 1);
  path_ray = Ray(landing.origin, landing.direction);
  vec3 across = tangent_near(vec3(0), landing.direction) * landing.width;
  path_steps = mat2x3(across, cross(landing.direction, across));
  normals = normals_at(path_ray, Crossing(landing.t, 0u, landing.record, landing.face, false),
                       instance_at(landing.record), look_at(landing.record));
  Hit hit = Hit(landing.record, landing.face, pack_normal(normals.shading), landing.t);
  on_path = true;
  Layer layer = shade_styled(path_pixel, traced_camera, hit, 0.0);
  on_path = false;
  return layer;
}
