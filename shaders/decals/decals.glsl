// Lays the materials of decals over a surface's own.
//! option DECALS 1
#include "shaders/decals/records.glsl"
#include "shaders/lighting/grids.glsl"
#include "shaders/materials/material.glsl"

#if DECALS

// Fields that go unused are never fetched.
DecalRecord decal_at(int base, int number) {
  int first = base + 1 + number * kDecalTexels;
  ivec4 a = lighting_words(first);
  vec4 b = lighting_floats(first + 1);
  mat3x4 to_box =
      mat3x4(lighting_floats(first + 2), lighting_floats(first + 3), lighting_floats(first + 4));
  vec4 fades = lighting_floats(first + 6);
  return DecalRecord(intBitsToFloat(a.xyz), a.w, b.xyz, b.w, to_box,
                     uvec4(lighting_words(first + 5)), fades.xy, fades.z, fades.w,
                     lighting_floats(first + 7).x, 0.0, vec2(0));
}

vec3 in_decal(DecalRecord decal, vec3 position) {
  return (position - to_eye_space(decal.cell, decal.offset)) * mat3(decal.to_box);
}

// The number and the rank of the topmost decal at a point among those below a rank; or -1.
ivec2 decal_below(int base, int rank, vec3 position) {
  ivec2 best = ivec2(-1);
  FOR_EACH_LISTED(base, position, number) {
    DecalRecord decal = decal_at(base, number);
    if (decal.rank < rank && decal.rank > best.y &&
        largest(abs(in_decal(decal, position))) <= 0.5) {
      best = ivec2(number, decal.rank);
    }
  }
  END_LISTED(position);
  return best;
}

// How much of a decal shows on a surface, before its alpha.
float decal_share(DecalRecord decal, vec3 p, mat2x3 steps, vec3 normal) {
  vec2 pixel = max(abs(steps[0].xy) + abs(steps[1].xy), 1e-9);
  vec2 inside = min((0.5 - abs(p.xy)) / pixel + 0.5, 1.0);
  float facing = dot(normal, normalize(decal.to_box[2].xyz));
  float turned = decal.least_facing <= -1 ? 1
                                          : smoothstep(0.0, 0.15 * (1 - decal.least_facing) + 1e-6,
                                                       facing - decal.least_facing);
  float distance = length(to_eye_space(decal.cell, decal.offset));
  return decal.opacity * inside.x * inside.y * turned *
         smoothstep(0.0, decal.depth_fade + 1e-6, 1 - 2 * abs(p.z)) *
         range_share(decal.range, decal.range_fade, distance);
}

// `surface` has its position's steps.
void add_decals(inout MaterialPoint point, Surface surface) {
  int base = lighting_words(kDecalHeaderTexel).x;
  // From the top down: the sums so far, and what is left for the colour, normal and ORM below.
  vec3 color = vec3(0);
  vec3 emissive = vec3(0);
  vec3 tilt = vec3(0);
  vec3 orm = vec3(0);
  vec3 left = vec3(1);
  ivec2 found = ivec2(0, 0x7fffffff);
  for (int layer = 0; layer < kMostDecalLayers && largest(left) > 1e-3; ++layer) {
    found = decal_below(base, found.y, surface.position);
    if (found.x < 0) break;
    DecalRecord decal = decal_at(base, found.x);
    vec3 p = in_decal(decal, surface.position);
    mat2x3 steps = transpose(mat3(decal.to_box)) * surface.position_steps;
    float alpha = decal_share(decal, p, steps, surface.normal);
    if (alpha <= 0) continue;

    // As on a plane, the image's top is toward +Y.
    const vec2 kToImage = vec2(1, -1);
    surface.uv = outerProduct(0.5 + kToImage * p.xy, vec4(1));
    surface.uv_dx = outerProduct(kToImage * steps[0].xy, vec4(1));
    surface.uv_dy = outerProduct(kToImage * steps[1].xy, vec4(1));
    uvec4 words = decal.look;
    MaterialPoint own =
        material_point(Look(words.x, words.y, words.z, words.w, 0, 0, 0, 0), surface, false);
    if (own.base_color.a < own.values.alpha_cutoff) continue;
    if ((own.values.flags & kIgnoresAlpha) == 0) alpha *= own.base_color.a;
    if ((own.values.flags & kUnlit) != 0) {
      own.values.emissive = own.base_color.rgb;
      own.base_color.rgb = vec3(0);
    }
    vec3 shares = alpha * left * vec3(decal.to_box[0].w, decal.to_box[1].w, decal.to_box[2].w);
    emissive += alpha * left.x * own.values.emissive;
    color += shares.x * own.base_color.rgb;
    tilt += shares.y * (own.normal - surface.normal);
    orm += shares.z * vec3(own.occlusion, own.roughness, own.metallic);
    left -= shares;
  }
  if (left == vec3(1) && emissive == vec3(0)) return;
  point.base_color.rgb = color + left.x * point.base_color.rgb;
  point.values.emissive = emissive + left.x * point.values.emissive;
  point.values.transmission *= left.x;
  // Like paint, it follows the bumps beneath it.
  point.normal = unit_or(point.normal + tilt, surface.normal);
  point.occlusion = orm.x + left.z * point.occlusion;
  point.roughness = orm.y + left.z * point.roughness;
  point.metallic = orm.z + left.z * point.metallic;
}

#endif
