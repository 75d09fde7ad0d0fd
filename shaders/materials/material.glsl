// From a surface to its material's values there.
#include "shaders/materials/finish.glsl"
#include "shaders/materials/layers.glsl"
#include "shaders/materials/projection.glsl"
#include "shaders/materials/table.glsl"

// With `only_alpha`, other values may lack their textures.
MaterialPoint material_point(Look look, Surface surface, bool only_alpha) {
  vec4 color = unpack_color(look.red_green, look.blue_alpha) * surface.color;
  MaterialPoint p = untextured_point(material_at(look.material), color,
                                     unpackUnorm2x16(look.metallic_roughness), surface.normal);
  if (BAKED_LIGHT != 0) p.occlusion = p.values.occlusion;
  // How the UVs that anisotropy follows change from pixel to pixel.
  mat2 grain_steps = mat2(surface.uv_dx[0], surface.uv_dy[0]);
#if TEXTURES
  Layers layers = Layers(color.rgb, surface.normal, vec3(0), vec2(0), surface.normal);
  Triplanar triplanar = Triplanar(mat3(0), vec3(0), vec3(0));
  Parallax parallax = Parallax(vec2(0), 0, 0, vec2(0));
#if TRIPLANAR
  if (p.values.triplanar_sharpness > 0) {
    triplanar = make_triplanar(surface, (p.values.flags & kWorldMapping) != 0,
                               p.values.triplanar_sharpness);
  }
#endif
#if PARALLAX
  parallax = begin_parallax(surface);
#endif
  // One loop serves every slot, so the filter is compiled once however many there are.
  vec4 texel = vec4(0);
  uint count = only_alpha ? p.values.alpha_map_count : p.values.map_count;
  uint i = 0;
  if (count > 0) {
    do {
      MapRecord map = map_at(look.material, i);
      if (is_simple(p.values.flags) && map.slot >= kNormalSlot) break;
      if (SPLAT != 0 && splat_weight(p.splat_weights, map.slot) == 0) continue;
      float one;
      do {
        if (only_alpha || (map.flags & kSameAsLast) == 0) {
          texel = read_map(map, surface, triplanar, parallax.shift);
        }
        one = dot(texel, selector(map.flags, kChannelShift));
      } while (PARALLAX != 0 && map.slot == kHeightSlot &&
               descend(parallax, one, map.amounts.x, map.amounts.y));
      apply_map(p, layers, map.slot, texel, one, map.amounts);
#if ANISOTROPY
      if (map.slot == kNormalSlot) {
        mat3x2 place = mat2(map.u_axis, map.v_axis) * uv_set_of(surface, map.flags);
        grain_steps = mat2(place[1], place[2]);
      }
#endif
    } while (++i < count);
  }
#if NORMAL_MAPS
  p.normal = unit_or(p.normal, surface.normal);
  p.clearcoat_normal = unit_or(p.clearcoat_normal, surface.normal);
#endif
#endif
#if FINISH
  if (p.values.finish.x > 0) {
    SolidPlace solid = solid_place(surface, false);
    mat2x3 steps = steps_on_plane(surface.pixel, surface.hit.t, surface.normal);
    apply_finish(p, solid.position, solid.axes, length(vec2(length(steps[0]), length(steps[1]))));
  }
#endif
#if ANISOTROPY
  p.grain = tangent_frame(surface, grain_steps, true) * vec3(p.values.anisotropy_direction, 0);
#endif
  p.values.transmission = max(p.values.transmission, p.values.refraction);
  if (BAKED_LIGHT != 0 && (p.values.flags & kLitByLightmap) != 0) p.base_color.rgb *= p.baked_light;
  return p;
}
