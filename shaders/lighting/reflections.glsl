// What takes the environment's place for some surfaces: probes, a node's own image, and the
// ground's mirror. Included by environment.glsl, between the scene's environment and its use.
//! option PROBES 1
//! option NODE_ENVIRONMENTS 1
//! option GROUND_MIRROR 1
#include "shaders/lighting/mirror.glsl"
#include "shaders/lighting/panoramas.glsl"
#include "shaders/lighting/table.glsl"
#include "shaders/styles/table.glsl"

// Of the surface that is being shaded. A width of 0, and a negative camera, are none.
NodeEnvironment own_environment = NodeEnvironment(0, 0, 0, 0.0);
int mirrored_camera = -1;
vec2 mirrored_size;

// `size` is that of the camera's whole picture.
void find_reflections(inout Bsdf bsdf, Surface surface, int camera, vec2 size) {
#if NODE_ENVIRONMENTS
  ivec2 list = lighting_words(1).zw;
  bool styled = (flags_at(surface.hit.instance) & kStyled) != 0u;
  int node = styled ? int(look_at(surface.hit.instance).label) : -1;
  int number = first_record_from(node, list.x, 1, 0, list.y);
  ivec4 words = lighting_words(list.x + min(number, list.y - 1));
  bool found = number < list.y && words.x == node;
  own_environment = NodeEnvironment(node, words.y, found ? words.z : 0, intBitsToFloat(words.w));
#endif
#if GROUND_MIRROR
  bool dull = bsdf.simple || (flags_at(surface.hit.instance) & kBareTerrain) != 0u;
  mirrored_camera = lies_on_ground(surface) && !dull ? camera : -1;
  mirrored_size = size;
  if (mirrored_camera >= 0) {
    cover(bsdf, 1 - ground.strength);
    bsdf.specular_albedo += ground.strength;
  }
#endif
}

#if PROBES
// Where probes overlap, the nearest counts most.
vec3 with_probes(vec3 sky, vec3 direction, float alpha) {
  ivec2 list = lighting_words(1).xy;
  vec4 sum = vec4(0);
  float coverage = 0;
  for (int i = first_record_from(view.world, list.x, kProbeTexels, 0, list.y); i < list.y; ++i) {
    int first = list.x + i * kProbeTexels;
    ivec4 head = lighting_words(first);
    if (head.x != view.world) break;
    vec4 cell = lighting_floats(first + 1);
    vec4 offset = lighting_floats(first + 2);
    vec3 p = recipient.position - to_eye_space(cell.xyz, offset.xyz);
    float share = 1 - smoothstep(0.75, 1.0, length(p) * cell.w);
    vec3 toward = direction;
    if (offset.w != 0) {
      // To where the ray leaves the box (Lagarde and Zanuttini 2012). A wide lobe leaves it all
      // over.
      mat3x4 to_box = mat3x4(lighting_floats(first + 3), lighting_floats(first + 4),
                             lighting_floats(first + 5));
      vec3 from = vec4(p, 1) * to_box;
      vec3 along = vec4(direction, 0) * to_box;
      vec3 exits = (1 - from * sign(along)) / max(abs(along), 1e-20);
      vec3 wall = p + direction * max(-largest(-exits), 0.0);
      toward = mix(unit_or(wall, direction), direction, alpha);
      share *= 1 - smoothstep(1.02, 1.1, largest(abs(from)));
    }
    if (share == 0) continue;
    float nearness = 1 / clamp(dot(p, p), 1e-12, 1e12);
    vec3 seen = intBitsToFloat(head.w) * blurred_panorama(head.y, head.z, toward, alpha);
    sum += share * nearness * nearness * vec4(seen, 1);
    coverage = max(coverage, share);
  }
  return sum.a > 0 ? mix(sky, sum.rgb / sum.a, coverage) : sky;
}
#endif

// In atmosphere/fog_light.glsl.
vec3 lit_through_fog(vec3 sky, vec3 normal);
vec3 mirrored_through_fog(vec3 sky, vec3 direction, float alpha);

vec3 local_diffuse_environment(vec3 normal) {
  vec3 sky = diffuse_environment(normal);
#if NODE_ENVIRONMENTS
  NodeEnvironment own = own_environment;
  if (own.width != 0) {
    sky = own.scale *
          panorama_at(own.first_texel + texels_before(own.width, kRoughestPanoramaWidth / 2),
                      kIrradianceWidth, panorama_place(in_environment(normal)));
  }
#endif
#if FOG
  sky = lit_through_fog(sky, normal);
#endif
  return sky;
}

vec3 local_specular_environment(vec3 mirrored, vec3 normal, float alpha) {
  vec3 sky = specular_environment(mirrored, normal, alpha);
  vec3 direction = normalize(lobe_direction(mirrored, normal, alpha));
  bool probed = true;
#if NODE_ENVIRONMENTS
  NodeEnvironment own = own_environment;
  if (own.width != 0) {
    sky =
        own.scale * blurred_panorama(own.first_texel, own.width, in_environment(direction), alpha);
    probed = false;
  }
#endif
#if FOG
  sky = mirrored_through_fog(sky, direction, alpha);
#endif
#if PROBES
  if (probed) sky = with_probes(sky, direction, alpha);
#endif
#if GROUND_MIRROR
  if (mirrored_camera >= 0) {
    vec4 image = mirror_image(mirrored_camera, mirrored_size, mirrored, alpha);
    sky = image.rgb + (1 - image.a) * sky;
  }
#endif
  return sky;
}

#if PROBES || NODE_ENVIRONMENTS || GROUND_MIRROR || FOG
#define diffuse_environment local_diffuse_environment
#define specular_environment local_specular_environment
#endif
