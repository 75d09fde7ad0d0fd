// A material's inputs as colours, for `materials.debug_view`.
//! option DEBUG_VIEW 1
#include "shaders/materials/material.glsl"

vec3 shown_direction(vec3 direction) { return direction * 0.5 + 0.5; }

// In the order of MaterialView.
vec3 material_input(MaterialPoint p, Surface surface) {
  switch (int(material_inputs.debug_view.x)) {
    case 1:
      return p.base_color.rgb;
    case 2:
      return p.base_color.aaa;
    case 3:
      return vec3(p.metallic);
    case 4:
      return vec3(p.roughness);
    case 5:
      return vec3(p.occlusion);
    case 6:
      return p.values.emissive;
    case 7:
      return shown_direction(p.normal);
    case 8:
      return shown_direction(unit_or(p.bent_normal, p.normal));
    case 9:
      return vec3(p.height);
    case 10:
      return surface.color.rgb;
    case 11:
      return vec3(fract(surface.uv[0]), 0);
    case 12:
      return vec3(fract(surface.uv[1]), 0);
    case 13:
      return p.values.specular * p.values.specular_color;
    case 14:
      return vec3(p.values.clearcoat);
    case 15:
      return vec3(p.values.clearcoat_roughness);
    case 16:
      return shown_direction(p.clearcoat_normal);
    case 17:
      return p.values.sheen_color;
    case 18:
      return vec3(p.values.sheen_roughness);
    case 19:
      return vec3(p.values.transmission);
    case 20:
      return vec3(p.values.thickness);
    case 21:
      return vec3(p.values.refraction);
    case 22:
      return shown_direction(unit_or(p.grain, vec3(0))) * p.values.anisotropy;
    case 23:
      return vec3(p.values.iridescence);
    case 24:
      return vec3(p.film_share);
    case 25:
      return p.values.wrap;
    case 26:
      return p.values.transmittance;
    case 27:
      return p.values.backlight;
    case 28:
      return vec3(p.values.rim.x);
    case 29:
      return p.baked_light;
    case 30:
      return vec3(p.detail_mask);
    case 31:
      return p.splat_weights;
  }
  return vec3(0);
}
