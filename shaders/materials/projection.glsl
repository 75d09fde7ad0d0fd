// Where a map is read: by a UV set or along three axes, and shifted by parallax.
#include "shaders/materials/tangents.glsl"
#include "shaders/materials/texture.glsl"

// Picks one of four by two bits of a map's flags.
vec4 selector(uint flags, uint shift) {
  return vec4(equal(uvec4(flags >> shift & 3u), uvec4(0, 1, 2, 3)));
}

// Columns: a UV, and its change from pixel to pixel along x and y.
mat3x2 uv_set_of(Surface surface, uint map_flags) {
  vec4 set = EXTRAS != 0 ? selector(map_flags, kUvSetShift) : vec4(1, 0, 0, 0);
  return mat3x2(surface.uv * set, surface.uv_dx * set, surface.uv_dy * set);
}

struct Triplanar {
  mat3 place;  // as for a UV set
  vec3 facing;
  vec3 weights;
};

Triplanar make_triplanar(Surface surface, bool in_world, float sharpness) {
  SolidPlace solid = solid_place(surface, in_world);
  vec3 normal = surface.normal * surface.side * solid.axes;
  vec3 weights = pow(max(abs(normal), 1e-3), vec3(sharpness));
  // A faint projection is not worth its fetch.
  weights = max(weights / dot(weights, vec3(1)) - 0.01, 0.0);
  return Triplanar(mat3(solid.position, surface.position_steps[0] * solid.axes,
                        surface.position_steps[1] * solid.axes),
                   sign(normal), weights / dot(weights, vec3(1)));
}

// The image is upright and unmirrored as seen from outside, as on a box.
mat3x2 projected(Triplanar t, int axis) {
  vec3 u = axis == 0 ? vec3(0, t.facing.x, 0) : vec3(axis == 1 ? -t.facing.y : t.facing.z, 0, 0);
  vec3 v = axis == 2 ? vec3(0, -1, 0) : vec3(0, 0, -1);
  return transpose(mat2x3(u, v)) * t.place;
}

vec3 decode_normal(vec4 texel, vec2 scale) {
  // Byte 128 stands for 0, so that a flat map leaves the surface as it is.
  return normalize(vec3((texel.xy * 255 - 128) / 127 * scale, max(texel.z * 2 - 1, 1e-3)));
}

// The median of three distances (Chlumsky 2015), turned into an edge that is one pixel wide.
float distance_field_alpha(MapRecord map, vec3 texel, mat2 steps) {
  vec2 size = vec2(size_of(map));
  float texels_a_pixel = length(vec4(steps[0] * size, steps[1] * size)) * sqrt(0.5);
  float median = max(min(texel.r, texel.g), min(max(texel.r, texel.g), texel.b));
  float pixels = max(map.amounts.x / max(texels_a_pixel, 1e-9), 1.0);
  return clamp((median - 0.5) * pixels + 0.5, 0.0, 1.0);
}

// A map's value, `shift` pixels along the surface from here. Normals come out in the world.
vec4 read_map(MapRecord map, Surface surface, Triplanar triplanar, vec2 shift) {
  bool by_axes = TRIPLANAR != 0 && (map.flags & kTriplanar) != 0;
  vec4 sum = vec4(0);
  int axis = 0;
  do {
    float weight = by_axes ? dot(triplanar.weights, selector(uint(axis), 0u).xyz) : 1.0;
    if (weight == 0) continue;
    mat3x2 place = mat2(map.u_axis, map.v_axis) *
                   (by_axes ? projected(triplanar, axis) : uv_set_of(surface, map.flags));
    mat2 steps = mat2(place[1], place[2]);
    vec2 uv = place[0] + map.offset;
    if (PARALLAX != 0) uv += steps * shift;
    vec4 texel = sample_texture(map, uv, steps, view.anisotropy);
#if NORMAL_MAPS
    if (holds_normals(map.slot)) {
      texel.xyz = tangent_frame(surface, steps, !by_axes) * decode_normal(texel, map.amounts);
    }
#endif
#if MSDF
    if ((map.flags & kDistanceField) != 0) {
      texel = vec4(1, 1, 1, distance_field_alpha(map, texel.rgb, steps));
    }
#endif
    sum += weight * texel;
  } while (by_axes && ++axis < 3);
  return sum;
}

// A ray on its way down into the relief of a height map (Tatarchuk 2006).
struct Parallax {
  vec2 slide;   // along the surface, in pixels for each metre of depth
  float depth;  // from 0 at the surface to 1 at the bottom
  float gap;    // between the ray and the relief, a step ago
  vec2 shift;   // where it is now, in pixels
};

Parallax begin_parallax(Surface surface) {
  vec3 n = surface.normal;
  vec3 ray = normalize(ray_at(surface.pixel).direction);
  vec3 slide = (ray - n * dot(ray, n)) / max(-dot(ray, n), 0.1);
  mat2x3 steps = surface.position_steps;
  float area = dot(cross(steps[0], steps[1]), n);
  vec2 parts = vec2(dot(cross(slide, steps[1]), n), dot(cross(steps[0], slide), n));
  return Parallax(area != 0 ? parts / area : vec2(0), 0, 0, vec2(0));
}

// Takes the height where the ray is. True if it has moved on, and false if it has met the relief.
bool descend(inout Parallax ray, float height, float metres, float step_count) {
  float gap = 1 - height - ray.depth;
  bool above = gap > 1e-4;
  ray.depth += (above ? 1 : min(gap, 0.0) / max(ray.gap - gap, 1e-6)) / step_count;
  ray.gap = gap;
  ray.shift = ray.slide * (ray.depth * metres);
  return above;
}
