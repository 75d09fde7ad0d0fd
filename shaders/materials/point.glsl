// A material's values at one point of a surface. Also compiled as C++.
#pragma once
#include "shaders/materials/features.glsl"
#include "shaders/materials/records.glsl"

// The record's values, times their textures.
struct MaterialPoint {
  MaterialRecord values;
  vec4 base_color;
  float metallic;
  float roughness;
  float occlusion;
  float film_share;  // between the two iridescence thicknesses
  vec3 baked_light;  // the radiance that it gives a white surface
  float height;
  float detail_mask;
  float weather_mask;
  vec3 splat_weights;
  // In the world.
  vec3 normal;
  vec3 clearcoat_normal;
  vec3 bent_normal;  // zero without its map
  vec3 grain;        // of any length
};

SHARED MaterialPoint untextured_point(IN(MaterialRecord) values, IN(vec4) color,
                                      IN(vec2) metallic_roughness, IN(vec3) normal) {
  bool no_metal = MODES != 0 && (values.flags & kNoMetal) != 0u;
  return MaterialPoint(values, color, no_metal ? 0.0f : metallic_roughness.x, metallic_roughness.y,
                       1.0f, 1.0f, vec3(0.0f), 1.0f, 1.0f, 1.0f, vec3(0.0f), normal, normal,
                       vec3(0.0f), vec3(0.0f));
}

// Where no material of the picture is shaded in full, this is known when it is compiled.
SHARED bool is_simple(uint flags) {
  return SIMPLE != 0 && (FULL_SHADING == 0 || (flags & kSimple) != 0u);
}

SHARED float largest(IN(vec3) v) { return max(v.x, max(v.y, v.z)); }

SHARED vec3 unit_or(IN(vec3) v, IN(vec3) otherwise) {
  float size = largest(abs(v));
  return size > 1e-30f ? normalize(v / size) : otherwise;
}

// A unit vector across the normal, near `wanted` if that is not along it.
SHARED vec3 tangent_near(IN(vec3) wanted, IN(vec3) normal) {
  vec3 axis = abs(normal.z) < 0.9f ? vec3(0.0f, 0.0f, 1.0f) : vec3(0.0f, -1.0f, 0.0f);
  return unit_or(wanted - normal * dot(normal, wanted), normalize(cross(normal, axis)));
}
