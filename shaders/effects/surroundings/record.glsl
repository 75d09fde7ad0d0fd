// What a pixel's surface gets from the surfaces around it, in two texels. Without the option LIT,
// only the first is stored.
//! option LIT 1
#include "shaders/effects/common.glsl"
#include "shaders/geometry/records.glsl"

struct Surroundings {
  // Of the surface. The normal is zero where there is none.
  float t;
  vec3 normal;
  // The shares that remain of: all ambient light, by screen-space occlusion; the environment's
  // diffuse and mirrored light; and the sun.
  float unoccluded;
  float open;
  float clear;
  float sun;
  // The radiance that takes the environment's place, over a cosine lobe and over the mirror lobe.
  vec3 bounce;
  vec3 mirrored;
  // That lobe's mapped normal, and in the lowest bits its roughness: see `pack_lobe`.
  uint lobe;
};

const Surroundings kAlone = Surroundings(0.0, vec3(0), 1.0, 1.0, 1.0, 1.0, vec3(0), vec3(0), 0u);

// Filters read many texels, and a GPU is slow to convert integers. So the shares are half floats,
// and the normal's parts are ten bits each that become the top of a float's mantissa.
uvec4 first_texel(Surroundings s) {
  uvec3 normal = uvec3(round(s.normal * 511) + 512);
  return uvec4(floatBitsToUint(s.t), normal.x << 20 | normal.y << 10 | normal.z,
               packHalf2x16(vec2(s.unoccluded, s.open)), packHalf2x16(vec2(s.clear, s.sun)));
}

uvec4 second_texel(Surroundings s) {
  vec3 bounce = clamp(s.bounce, -kMostRadiance, kMostRadiance);
  vec3 mirrored = min(s.mirrored, kMostRadiance);
  return uvec4(packHalf2x16(bounce.rg), packHalf2x16(vec2(bounce.b, mirrored.r)),
               packHalf2x16(mirrored.gb), s.lobe);
}

Surroundings unpack_surroundings(uvec4 first, uvec4 second) {
  vec4 shares = vec4(unpackHalf2x16(first.z), unpackHalf2x16(first.w));
  uvec3 mantissas = uvec3(first.y >> 7, first.y << 3, first.y << 13) & 0x7fe000u;
  vec3 normal = (uintBitsToFloat(mantissas | 0x3f800000u) - 1.5) * (1024.0 / 511);
  vec2 middle = unpackHalf2x16(second.y);
  return Surroundings(uintBitsToFloat(first.x), normal, shares.x, shares.y, shares.z, shares.w,
                      vec3(unpackHalf2x16(second.x), middle.x),
                      vec3(middle.y, unpackHalf2x16(second.z)), second.w);
}

// The roughness takes the three lowest bits of each half of the normal.
uint pack_lobe(vec3 normal, float roughness) {
  uint bits = uint(round(clamp(roughness, 0.0, 1.0) * 63));
  return (pack_normal(normal) & 0xfff8fff8u) | (bits & 7u) | (bits >> 3 << 16);
}

float lobe_roughness(uint lobe) { return float((lobe & 7u) | (lobe >> 16 & 7u) << 3) / 63; }

vec3 lobe_normal(uint lobe) { return unpack_normal(lobe & 0xfff8fff8u); }
