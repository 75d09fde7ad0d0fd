// The effects that change every material's values.
//! option SPECULAR_AA 1
//! option DETAIL_NORMAL 1
//! option SUBSURFACE_WRAP 1
#include "shaders/effects/common.glsl"
#include "shaders/effects/projection.glsl"
#include "shaders/effects/surroundings/lookup.glsl"
#include "shaders/lighting/shading.glsl"
#include "shaders/materials/coverings.glsl"
#include "shaders/materials/material.glsl"
#include "shaders/styles/table.glsl"

// The squared change of the normal to the next pixel along an axis, on the same smooth surface.
float normal_change(ivec3 texel, ivec2 axis, Hit hit) {
  ivec2 size = FETCHED_SIZE(surface_buffer).xy;
  float least = 1;
  for (int side = -1; side <= 1; side += 2) {
    ivec2 at = texel.xy + side * axis;
    Hit other = hit_at(ivec3(clamp(at, ivec2(0), size - 1), texel.z));
    vec3 change = unpack_normal(other.normal) - unpack_normal(hit.normal);
    if (other.instance == hit.instance) least = min(least, dot(change, change));
  }
  return least < 1 ? least : 0.0;
}

// Widens a lobe by the normals within the pixel (Tokuyoshi and Kaplanyan 2019).
float filtered_roughness(float roughness, float change) {
  float alpha = roughness * roughness;
  float widening = min(0.25 * settings.specular_aa_strength * change, 0.18);
  return sqrt(sqrt(min(alpha * alpha + widening, 1.0)));
}

// Smooth noise, each component from -1 to 1.
vec3 vector_noise(vec3 p) {
  vec3 f = smoothstep(0.0, 1.0, fract(p));
  vec3 sum = vec3(0);
  for (int corner = 0; corner < 8; ++corner) {
    ivec3 step = ivec3(corner, corner >> 1, corner >> 2) & 1;
    vec3 weights = mix(1 - f, f, vec3(step));
    sum += weights.x * weights.y * weights.z * random3(uvec3(ivec3(floor(p)) + step));
  }
  return 2 * sum - 1;
}

vec3 bumped(vec3 normal, vec2 pixel, Hit hit) {
  Instance instance = instance_at(hit.instance);
  mat3 axes = mat3(normalize(instance.axis_x), normalize(instance.axis_y), vec3(0));
  axes[2] = cross(axes[0], axes[1]);
  vec3 p = (point_at(pixel, hit.t) - origin_of(instance)) * axes * settings.detail_normal_scale;
  float facing = max(abs(dot(normal, normalize(ray_at(pixel).direction))), 0.1);
  float cycles = pixel_width(pixel, hit.t) * settings.detail_normal_scale / sqrt(facing);
  vec3 tilt = vec3(0);
  for (int size = 0; size < 3; ++size) {
    p = kOffAxis * p;
    tilt +=
        vector_noise(clamp(p, -1e9, 1e9)) * (1 - smoothstep(0.35, 0.9, cycles)) / (1 + 0.5 * size);
    p /= 3;
    cycles /= 3;
  }
  tilt = axes * tilt * settings.detail_normal_strength;
  return normalize(normal + tilt - normal * dot(normal, tilt));
}

// Half the width of a shape where it is thinnest, or the radius of a piece of a mesh.
float instance_size(uint index) {
  Instance instance = instance_at(index);
  if ((instance.flags & kKindMask) == kMesh) return instance.radius;
  return min(length(instance.axis_x), min(length(instance.axis_y), length(instance.axis_z)));
}

void add_surface_detail(inout MaterialPoint point, vec2 pixel, int camera, Hit hit) {
#if DETAIL_NORMAL
  point.normal = bumped(point.normal, pixel, hit);
#endif
  add_coverings(point, pixel, camera, hit);
#if SPECULAR_AA
  ivec3 texel = ivec3(round(pixel), camera);
  float change = normal_change(texel, ivec2(1, 0), hit) + normal_change(texel, ivec2(0, 1), hit);
  point.roughness = filtered_roughness(point.roughness, change);
  point.values.clearcoat_roughness = filtered_roughness(point.values.clearcoat_roughness, change);
#endif
#if SUBSURFACE_WRAP
  point.values.wrap =
      max(point.values.wrap, settings.subsurface_wrap_wrap * settings.subsurface_wrap_tint);
  // A body's own shadow would hide what wraps around it.
  point.values.scatter_depth = max(point.values.scatter_depth,
                                   2 * settings.subsurface_wrap_wrap * instance_size(hit.instance));
#endif
}

// Reflections are traced for one lobe: the coat's, if that is what shows them best.
bool mirrors_by_coat(MaterialPoint point) {
  return CLEARCOAT != 0 && point.values.clearcoat > 0.5 && point.metallic < 0.5 &&
         point.values.clearcoat_roughness < point.roughness;
}

#if SURROUNDINGS
bool is_blended(uint index) {
  Instance instance = instance_at(index);
  uint flags = instance.flags;
#if STYLES
  if ((flags & kRanged) != 0u) flags = ranged_flags(instance, style_at(flags, look_at(index)));
#endif
  return (flags & kBlended) != 0u;
}

// Sets `around` for the surface that is about to be shaded.
void surround(inout MaterialPoint point, vec2 pixel, int camera, Hit hit, vec2 whole_size) {
  // Blended surfaces that lie behind the nearest share its surroundings.
  int first = 0;
#if BLENDING
  if (is_blended(hit.instance)) first = shading.first_blended_layer;
#endif
  around = find_surroundings(pixel, first + camera, hit.t, unpack_normal(hit.normal), whole_size,
                             first != 0);
  float roughness = mirrors_by_coat(point) ? point.values.clearcoat_roughness : point.roughness;
  around_alpha = roughness * roughness;
  // A material's own occlusion stands for some of the same surfaces.
  point.occlusion = min(point.occlusion / max(around.unoccluded * around.open, 1e-3), 1.0);
}
#endif
