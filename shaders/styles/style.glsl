// What a node's style does to one point of its surface.
//! option STYLES 1
//! option WIRES 1
#include "shaders/styles/table.glsl"
#include "shaders/styles/wires.glsl"

struct StylePoint {
  uint flags;
  float alpha;  // multiplies the material's
  vec4 wires;   // lines over the surface: a linear colour, and how much they cover
};

// A shadow does not depend on where the eye is.
StylePoint style_point(vec2 pixel, Hit hit, bool for_shadow) {
  StylePoint point = StylePoint(0u, 1.0, vec4(0));
#if STYLES
  Instance instance = instance_at(hit.instance);
  if ((instance.flags & kStyled) == 0u) return point;
  Look look = look_at(hit.instance);
  StyleRecord style = style_at(instance.flags, look);
  point.flags = instance.flags;
  point.alpha = style.opacity;
  if (for_shadow) return point;

  // Without a fade, culling has decided, and rounding here must not overrule it.
  if (style.fade > 0) {
    point.alpha *= range_share(style.range, style.fade, length(origin_of(instance)));
  }
  if ((point.flags & kGhost) != 0u) {
    float rim = 1 - abs(dot(unpack_normal(hit.normal), normalize(ray_at(pixel).direction)));
    point.alpha *= mix(0.22, 0.8, rim * rim);
  }
#if WIRES
  if ((point.flags & (kWiresOver | kWiresOnly)) != 0u) {
    float cover = wire_cover(pixel, hit, instance, look, style.wire_width);
    if ((point.flags & kWiresOnly) != 0u) {
      point.alpha *= cover;
    } else {
      point.wires = style.wire_color * vec4(1, 1, 1, cover);
    }
  }
#endif
#endif
  return point;
}

// For an instance with kOverlaid.
Look overlay_look(uint flags, Look look) {
  StyleRecord style = style_at(flags, look);
  look.red_green = style.red_green;
  look.blue_alpha = style.blue_alpha;
  look.metallic_roughness = style.metallic_roughness;
  look.material = style.material;
  return look;
}
