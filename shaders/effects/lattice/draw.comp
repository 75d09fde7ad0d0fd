// The compute rasteriser, drawing into the lattice. View 3 * level + axis has a ray through each
// row of centres, which starts one cell before the first. Only maxima and sums are kept, so the
// order in which surfaces arrive does not matter.
// Its own options rule out some of the rasteriser's.
#if SHAPES
#undef PATTERNED_MESHES
#define PATTERNED_MESHES 0
#endif
#undef PASS
#define PASS 4
#undef WIDE_ATOMICS
#define WIDE_ATOMICS 0
#include "shaders/geometry/compute/raster.comp"
// After that, which may ask for extensions.
#include "shaders/effects/common.glsl"
#include "shaders/effects/lattice/lattice.glsl"
#include "shaders/glass/kinds.glsl"
#include "shaders/materials/bsdf.glsl"

// A surface that lets less through is a wall.
const float kLeastThrough = 0.15;

layout(std430, binding = kPieceStorage) readonly buffer Pieces { Piece pieces[]; };

// So few rays meet a small body that a bright glow would scatter blotches. It is held to white.
vec3 tamed_glow(vec3 glow, uint index, float cell) {
  Instance instance = instance_at(index);
  float radius = instance.radius;
  if ((instance.flags & kKindMask) == kMesh) radius *= pieces[look_at(index).piece].mesh_radius;
  return glow * mix(1 / max(brightest(glow), 1.0), 1.0, smoothstep(1.5, 4.0, radius / cell));
}

struct Crossing {
  vec3 albedo;
  vec3 glow;
  vec3 through;
};

Crossing crossing_at(ivec2 pixel, Hit hit) {
  Surface surface = surface_at(vec2(pixel), hit);
  MaterialPoint point = material_point(look_at(hit.instance), surface, false);
  point.normal = point.clearcoat_normal = surface.normal;
  Bsdf bsdf = make_bsdf(point, surface.normal);
  Crossing crossing =
      Crossing(bsdf.diffuse_albedo + bsdf.specular_albedo + bsdf.sheen_albedo + bsdf.coat_albedo,
               point.values.emissive, bsdf.transmitted);
#if TRANSMISSION
  // Each of a body's two faces takes half of its path.
  crossing.through *=
      exp(-point.values.absorption * point.values.thickness * thickness_scale(hit.instance) / 2);
#endif
  if (UNLIT != 0 && (point.values.flags & kUnlit) != 0) {
    crossing = Crossing(vec3(0), point.base_color.rgb, vec3(0));
  }
  bool blended = (instance_at(hit.instance).flags & kBlended) != 0;
  float alpha = blended && (point.values.flags & kIgnoresAlpha) == 0 ? point.base_color.a : 1.0;
  return Crossing(alpha * crossing.albedo, alpha * lattice.exposure * crossing.glow,
                  1 - alpha + alpha * crossing.through);
}

// A sum that wrapped around would turn many dark layers into a clear one.
void add_stops(int index, uvec3 stops) {
  for (uint found = 0u, expected = 1u; found != expected;) {
    expected = found;
    uvec3 sum = min(unpack_stops(expected) + stops, uvec3(1023u));
    found = imageAtomicCompSwap(lattice_words, index, expected, sum.r | sum.g << 10 | sum.b << 20);
  }
}

void add_to_lattice(ivec3 texel, Hit hit) {
  int axis = texel.z % 3;
  ivec4 bricks = lattice.levels[texel.z / 3].bricks;
  float size = lattice.levels[texel.z / 3].cell;
  Crossing crossing = crossing_at(texel.xy, hit);
  vec3 glow = tamed_glow(crossing.glow, hit.instance, size);
  bool is_wall = brightest(crossing.through) < kLeastThrough;
  // What a filter reflects stands in for some of what it holds back.
  vec3 passed = clamp(crossing.through + crossing.albedo / 2, 0.02, 1.0);
  uvec3 stops = uvec3(0.5 - kStepsInStop * log2(passed));
  float dither = gradient_noise(vec2(texel.xy));

  float along = hit.t / size;
  for (int beyond = 0; beyond < 2; ++beyond) {
    ivec3 place = ivec3(int(along) - 1 + beyond, texel.xy);
    place = axis == 0 ? place : axis == 1 ? place.zxy : place.yzx;
    if (!has_cell(bricks, place)) continue;
    int cell = cell_number(bricks, place);
    int side = 2 * axis + 1 - beyond;
    uint had =
        imageAtomicOr(lattice_words, lattice.cells + cell, (is_wall ? kWall : kFilter) << side);
    if ((had >> side & (kWall | kFilter)) == 0u) {
      imageAtomicOr(lattice_words, kLatticeHeadWords + cell / kBrickCells,
                    1u << 4 * side + ((int(along) - 1 + beyond) & 3));
      set_lattice_word(lattice.list + int(imageAtomicAdd(lattice_words, kListedWord, 1u)),
                       uint(8 * cell + side));
    }
    if (!is_wall) {
      add_stops(side_word(cell, side, kLightWord), stops);
      continue;
    }
    float away = abs(beyond - fract(along));
    vec3 normal = unpack_normal(hit.normal) * (1 - 2 * beyond);
    imageAtomicMax(lattice_words, side_word(cell, side, kShapeWord),
                   pack_shape(away, normal, crossing.albedo, dither));
    imageAtomicMax(lattice_words, side_word(cell, side, kGlowWord), pack_glow(away, glow));
  }
}
