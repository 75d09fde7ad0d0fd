// Whether the primitive that is being drawn exists at a pixel.
//
// Mostly that depends on its colour's alpha and on maps by UV alone. Those are then read with the
// rasteriser's own weights: building a Surface for `covers` takes many more registers, and NVIDIA's
// compiler several seconds.
#include "shaders/geometry/compute/drawn.glsl"
#include "shaders/geometry/coverage.glsl"

#if PARALLAX || TRIPLANAR || MSDF || FADES || BLEND_MODES || DRAW_ORDER || STYLES || \
    PATTERNED_SHAPES || (LENS && PATTERNED_MESHES)

void set_up_coverage() {}

bool exists_at(ivec2 pixel, float t) {
  Surface surface = plain_surface(pixel, hit_on(primitive, geometry, pixel, t));
  if ((primitive.instance.flags & kPatterned) != 0) read_pattern(surface);
  return covers(surface, primitive.look, primitive.instance.flags);
}

#else

struct Cutout {
  float alpha;
  float cutoff;
  float clear;
  uint map_count;
  bool ignores_alpha;
} cutout;

void set_up_coverage() {
  Look look = primitive.look;
  MaterialRecord values = material_at(look.material);
  float metallic = unpackUnorm2x16(look.metallic_roughness).x;
  cutout = Cutout(unpackUnorm2x16(look.blue_alpha).y,
                  (primitive.instance.flags & kMasked) != 0 ? values.alpha_cutoff : -1.0,
                  max(values.transmission, values.refraction) * (1 - metallic),
                  values.alpha_map_count, (values.flags & kIgnoresAlpha) != 0);
}

#if PATTERNED_MESHES

vec2 corner_uv(int corner, MapRecord map) {
#if EXTRAS
  uint set = map.flags >> kUvSetShift & 3u;
  if (set != 0 && (primitive.instance.flags & kExtras) != 0) {
    VertexExtras extras = extras_after(geometry.indices[corner]);
    return set == 1 ? extras.uv_1 : (set == 2 ? extras.uv_2 : extras.uv_3);
  }
#endif
  return geometry.vertices[corner].uv;
}

float corner_alpha(int corner) { return unpackUnorm2x16(geometry.vertices[corner].blue_alpha).y; }

float pattern_alpha(ivec2 pixel) {
  mat3x2 weights = weights_and_steps(corners, pixel);
  float alpha = corner_alpha(0);
  alpha += dot(vec2(corner_alpha(1), corner_alpha(2)) - alpha, weights[0]);
#if TEXTURES
  for (uint i = 0; i < cutout.map_count; ++i) {
    MapRecord map = map_at(primitive.look.material, i);
    if (map.slot == kHeightSlot) continue;
    vec2 first = corner_uv(0, map);
    mat3x2 uv = mat2(corner_uv(1, map) - first, corner_uv(2, map) - first) * weights;
    uv[0] += first;
    uv = mat2(map.u_axis, map.v_axis) * uv;
    alpha *= sample_texture(map, uv[0] + map.offset, mat2(uv[1], uv[2]), view.anisotropy).a;
  }
#endif
  return alpha;
}

#else

float pattern_alpha(ivec2 pixel) { return 1; }

#endif

bool exists_at(ivec2 pixel, float t) {
  float alpha = cutout.alpha * pattern_alpha(pixel);
  return alpha >= cutout.cutoff &&
         is_dense_enough(pixel, cutout.ignores_alpha ? 1.0 : alpha, cutout.clear);
}

#endif
