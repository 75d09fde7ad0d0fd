// Turns each hit in the bundles' lists into an entry of bundles.glsl. A thread takes one list.
//! option LIGHTS 1
#include "shaders/effects/surroundings/bundles.glsl"
#include "shaders/glass/refraction.glsl"
#include "shaders/lighting/lights.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(std430, binding = kPieceStorage) readonly buffer Pieces { Piece pieces[]; };

// So few rays meet a small body that a bright glow would scatter blotches. It is held to the sky's.
vec3 tamed_glow(vec3 glow, uint index) {
  Instance instance = instance_at(index);
  float radius = instance.radius;
  if ((instance.flags & kKindMask) == kMesh) radius *= pieces[look_at(index).piece].mesh_radius;
  float sky = 2 * brightest(diffuse_environment(vec3(0, 0, 1)));
  return glow * mix(min(sky / max(brightest(glow), 1e-9), 1.0), 1.0,
                    smoothstep(0.02, 0.05, radius / bundle_header().radius));
}

uvec4 shaded_entry(ivec3 here, Hit hit) {
  Surface surface = surface_at(vec2(here.xy), hit);
  MaterialPoint point = material_point(look_at(hit.instance), surface, false);
  point.normal = point.clearcoat_normal = surface.normal;
  Bsdf bsdf = make_bsdf(point, surface.normal);
  vec3 albedo = bsdf.diffuse_albedo + bsdf.specular_albedo + bsdf.sheen_albedo + bsdf.coat_albedo;
  vec3 front = point.values.emissive * shading.exposure;
  vec3 through = bsdf.transmitted;
#if TRANSMISSION
  // Each of a body's two faces takes half of its path.
  through *=
      exp(-point.values.absorption * point.values.thickness * thickness_scale(hit.instance) / 2);
#endif
  if (UNLIT != 0 && (point.values.flags & kUnlit) != 0) {
    front = point.base_color.rgb * shading.exposure;
    albedo = through = vec3(0);
  }
  front = tamed_glow(front, hit.instance);
  vec3 back = front;
#if LIGHTS
  for (int side = 0; side < 2; ++side) {
    // Seen from the side, so that no highlight stands for the whole surface.
    bsdf.to_eye = normalize(bsdf.normal + cross(bsdf.normal, view.forward + vec3(0.3, 0.5, 0.7)));
    vec3 lamps = reflect_lights(surface.position, bsdf);
    front += side == 0 ? lamps : vec3(0);
    back += side == 0 ? vec3(0) : lamps;
    bsdf.normal = -bsdf.normal;
  }
#endif
  bool blended = (instance_at(hit.instance).flags & kBlended) != 0;
  float alpha = blended && (point.values.flags & kIgnoresAlpha) == 0 ? point.base_color.a : 1.0;
  through = 1 - alpha + alpha * through;

  // A surface that lets light through is, by chance, either a filter or opaque.
  vec3 random = random3(uvec3(here.x + 1024 * here.y, here.z, floatBitsToUint(hit.t)));
  float opaque = 1 - brightest(through);
  bool filters = random.x >= opaque;
  float gain = alpha / max(opaque, 0.05);
  vec3 color = filters ? -5 * log2(max(through / (1 - opaque), 1e-3)) : 31 * sqrt(albedo * gain);
  uvec3 bits = uvec3(clamp(color + random.y, 0.0, 31.0));
  uint normal = packSnorm4x8(vec4(0, 0, unpackSnorm2x16(hit.normal)));
  return uvec4(pack_radiance(front * gain), pack_radiance(back * gain),
               normal | (filters ? kFilters : 0u) | bits.r | bits.g << 5 | bits.b << 10,
               floatBitsToUint(hit.t));
}

void main() {
  ivec3 here = ivec3(gl_GlobalInvocationID);
  select_view(here.z);
  load_shading();
  if (any(greaterThanEqual(vec2(here.xy), view.size))) return;
  for (uint i = first_blended(here); i != 0u; i = next_blended(i)) {
    uvec4 entry = shaded_entry(here, blended_hit(i));
    imageStore(blend_hits, int(i), entry);
    imageStore(bundle_light, int(i), entry.xyxy);
  }
}
