// Lends the shading pass's own code to the tracer. That code asks for a pixel's ray, its
// surroundings and its lobes, and here gets those of a path.
#define TRACING 1
// It would compare the normals of other surfaces.
#undef SPECULAR_AA
#define SPECULAR_AA 0
#include "shaders/geometry/views.glsl"

// Of the surface that is being shaded: the ray to it, and how that moves from pixel to pixel.
bool on_path = false;
vec2 path_pixel;
Ray path_ray;
mat2x3 path_steps;

Ray seeing_ray(vec2 pixel) {
  if (!on_path) return ray_at(pixel);
  return Ray(path_ray.origin + path_steps * (pixel - path_pixel), path_ray.direction);
}
#define ray_at seeing_ray

#include "shaders/effects/surface_detail.glsl"
#include "shaders/materials/bsdf.glsl"

#if SURROUNDINGS
// They are known where the camera would see the same surface without the glass.
void surround_on_path(inout MaterialPoint point, vec2 pixel, int camera, Hit hit, vec2 size) {
  vec3 position = point_at(pixel, hit.t);
  on_path = false;
  vec3 found = find_pixel(position, pixel, 3);
  hit.t = in_picture(found.xy) ? found.z : -1.0;
  surround(point, clamp(found.xy, vec2(0), view.size - 1), camera, hit, size);
  on_path = true;
}
#define surround surround_on_path
#endif

// The surface that is being shaded, if it is traced glass.
struct Interface {
  // Given: the index before it over the one beyond, or 0 for another kind of surface; whether a
  // solid is being left; and whether lights give it highlights.
  float ratio;
  bool leaving;
  bool glints;
  // Found: the share of light that is for the tracer to follow, and the rest of what it needs.
  float share;
  vec3 tint;
  vec3 normal;
  float roughness;
  // Of any surface: whether its mask has a hole there.
  bool cut_away;
};

Interface met;

// Glass keeps the highlights of lights, which no path could find. Paths bring all else that it
// mirrors.
Bsdf bsdf_on_path(MaterialPoint point, vec3 to_eye) {
  met.cut_away = point.base_color.a < point.values.alpha_cutoff;
  met.tint = point.base_color.rgb;
  met.normal = point.normal;
  met.roughness = point.roughness;
  if (met.ratio != 0) {
    float amplitude = (met.ratio - 1) / (met.ratio + 1);
    point.values.reflectance = met.glints ? amplitude * amplitude : 0.0;
  }
  if (met.leaving) {
    // What is not clear about a solid shows where it is entered.
    point.values.transmission = 1;
    point.values.emissive = vec3(0);
    point.values.clearcoat = point.metallic = 0;
  }
  Bsdf bsdf = make_bsdf(point, to_eye);
  met.share = point.values.transmission * (1 - point.metallic) * (1 - bsdf.coat_albedo);
  if (met.ratio != 0 && point.metallic < 0.01)
    bsdf.specular_albedo *= 1 - point.values.transmission;
  return bsdf;
}
#define make_bsdf bsdf_on_path

#include "shaders/lighting/composite.glsl"

// A path that has left the scene has passed what probes and mirrors would show.
#undef specular_environment
