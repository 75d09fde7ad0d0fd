// Shadows by rays: those of glass, which tints light, and in the tracer all others too. Rays stay
// straight, so there are no caustics.
// With the option at 2, some casters have textures or vertex colours.
//! option RAY_SHADOWS 2
#include "shaders/geometry/shapes.glsl"
#include "shaders/glass/inputs.glsl"
#include "shaders/glass/kinds.glsl"
#include "shaders/glass/traced.glsl"
#include "shaders/lighting/recipient.glsl"
#include "shaders/lighting/records.glsl"
#include "shaders/lighting/shading.glsl"
#include "shaders/styles/style.glsl"

#if RAY_SHADOWS || TRACING

#include "shaders/glass/crossings.glsl"

// Past so many queries for one pixel a light gets one ray, and past thrice that none, since
// llvmpipe ends all loops of a shader that has run too many.
const int kManyShadowQueries = 160;
int shadow_queries = 0;

// The tracer's point on a light, from 0 to 1.
vec2 light_sample = vec2(0.5);

MaterialPoint caster_point(Ray ray, Crossing crossing, Instance instance, Look look, vec3 normal) {
  vec3 across = tangent_near(vec3(0), normal) * recipient.width;
  Surface surface =
      Surface(ray.origin + crossing.t * ray.direction, normal, vec4(1), mat4x2(0), mat4x2(0),
              mat4x2(0), mat2x3(across, cross(normal, across)), mat2x3(0), 1, recipient.pixel,
              Hit(crossing.record, crossing.face, pack_normal(normal), recipient.t));
#if RAY_SHADOWS > 1
  bool mesh = (instance.flags & kKindMask) == kMesh;
  if (PATTERNED_MESHES != 0 && mesh && (instance.flags & kPatterned) != 0u) {
    read_mesh(surface, instance, triangle_at(instance, look, crossing.face));
  }
  if (PATTERNED_SHAPES != 0 && !mesh && (instance.flags & kPatterned) != 0u) {
    read_shape(surface, instance, uintBitsToFloat(look.piece));
  }
  // The camera's pixels say nothing of how large a texel is to the light.
  surface.uv_dx = surface.uv_dy = mat4x2(0);
  return material_point(look, surface, false);
#else
  MaterialRecord values = material_at(look.material);
  values.transmission = max(values.transmission, values.refraction);
  return untextured_point(values, unpack_color(look.red_green, look.blue_alpha),
                          unpackUnorm2x16(look.metallic_roughness), normal);
#endif
}

// The share of light that gets through one surface. The absorption of a traced solid is left out,
// and given in `absorption`.
vec3 share_past(Ray ray, Crossing crossing, out vec3 absorption) {
  absorption = vec3(0);
  Instance instance = instance_at(crossing.record);
  uint flags = instance.flags;
  // The light meets the other side.
  bool culled = crossing.entering && (~flags & (kShownFacesCast | kFrontOnly)) == 0u;
  if (TRACING != 0 && (flags & (kBlended | kMasked)) == 0u) return vec3(culled);

  Look look = look_at(crossing.record);
  vec3 normal = normals_at(ray, crossing, instance, look).shading;
  MaterialPoint point = caster_point(ray, crossing, instance, look, normal);
  MaterialRecord values = point.values;
  float alpha = (values.flags & kIgnoresAlpha) != 0u ? 1.0 : point.base_color.a;
  if (point.base_color.a < values.alpha_cutoff) alpha = 0;
#if STYLES
  if ((flags & kStyled) != 0u) alpha *= style_at(flags, look).opacity;
#endif
#if BLEND_MODES || DRAW_ORDER
  if ((draw_at(look.material).state & kBodiless) != 0u) alpha = 0;
#endif
  float entering = 1 - reflected_share(abs(dot(normal, ray.direction)), 1 / values.ior);
  vec3 passed = point.base_color.rgb * ((1 - point.metallic) * values.transmission);
  bool measured = TRACING + TRACED_GLASS != 0 && body_at(crossing.body).rank != 0u;
  if (measured) {
    absorption = values.absorption;
  } else {
    passed *= exp(-values.absorption * values.thickness * thickness_scale(crossing.record));
  }
  // A closed body looks like one layer, which its two faces share.
  bool halved =
      measured || ((flags & kSolid) != 0u && (values.thickness > 0 || (flags & kBothSides) == 0u));
  if (culled && !halved) return vec3(1);
  vec3 share =
      1 - alpha + alpha * passed * entering * (halved && values.thickness > 0 ? entering : 1.0);
  return halved ? sqrt(share) : share;
}

vec3 share_along(Ray ray, float reach) {
  vec3 share = vec3(1);
  // Each solid adds where it is left and takes away where it is entered.
  vec3 depth = vec3(0);
  vec3 unfinished = vec3(0);
  Query query = Query(ray, no_crossing(0.0), reach, TRACING == 0, kShadowless);
  // With a constant bound, NVIDIA's compiler would unroll it.
  for (int left = glass_inputs.shadow_crossings; left > 0 && largest(share) > 1e-4; --left) {
    ++shadow_queries;
    Crossing touched;
    query.after = next_crossings(query, touched);
    if (query.after.body == kNothing) {
      if (reach < 1e29) depth += max(unfinished, 0.0) * reach;
      break;
    }
    vec3 absorption;
    share *= share_past(ray, query.after, absorption);
    if (query.after.entering) absorption = -absorption;
    depth += absorption * query.after.t;
    unfinished -= absorption;
  }
  return share * exp(-max(depth, 0.0));
}

// `radiance` is what the recipient would reflect of a light at `offset`, or of a `distant` one in
// that direction. `source` has half of its width and height. Nothing within `bulb` of it casts.
vec3 past_casters(vec3 radiance, vec3 offset, bool distant, mat2x3 source, bool square,
                  float bulb) {
  if (largest(radiance) < 1e-4 || !choose_world()) return radiance;
  vec3 to_light = unit_or(offset, recipient.normal);
  vec3 normal = lit_normal(to_light);
  // The step off the surface clears the difference between levels of detail.
  vec3 start = lit_position(to_light) + to_light * (TRACING * light_depth(to_light));
  start += normal * (0.5 * recipient.width + touching(Ray(start, normal), 0.0));
  vec3 across = tangent_near(vec3(0), normal) * recipient.width;
  mat2x3 footprint = mat2x3(across, cross(normal, across));

  bool soft = source[0] != vec3(0);
  int rays = soft ? shading.shadow_samples / 2 : glass_inputs.shadow_rays;
  if (TRACING != 0 || shadow_queries > kManyShadowQueries) rays = 1;
  vec2 pixel = round(recipient.pixel) + vec2(0, view.top_row);
  vec2 noise = fract(pixel * mat2(0.75487767, 0.56984029, 0.41421356, 0.73205081));
  vec4 sum = vec4(0);
  for (int i = 0; i < rays && (TRACING != 0 || shadow_queries < 3 * kManyShadowQueries); ++i) {
    vec2 place = soft ? vec2((i + noise.x) / rays, fract(i * 0.61803399 + noise.y))
                      : vec2(i + 0.5, (0x2031 >> 4 * i & 3) + 0.5) / 4;
    if (rays == 1) place = light_sample;
    float angle = 2 * kPi * place.y;
    vec2 point = square ? 2 * place - 1 : sqrt(place.x) * vec2(cos(angle), sin(angle));
    vec3 origin = start + footprint * (soft ? vec2(0) : 2 * place - 1);
    vec3 toward = offset + source * point - (distant ? vec3(0) : origin - recipient.position);
    // A lamp may lie in the face of a body.
    float reach = distant ? 1e30 : 0.999 * length(toward) - bulb;
    sum += vec4(share_along(Ray(origin, unit_or(toward, normal)), reach), 1);
  }
  return sum.w > 0 ? radiance * sum.rgb / sum.w : radiance;
}

// A disc that faces the recipient.
mat2x3 disc_across(vec3 offset, float radius) {
  vec3 to_light = unit_or(offset, recipient.normal);
  vec3 right = tangent_near(vec3(0), to_light) * radius;
  return mat2x3(right, cross(right, to_light));
}

vec3 sun_past_casters(vec3 radiance) {
  return past_casters(radiance, shading.to_sun, true,
                      disc_across(shading.to_sun, glass_inputs.sun_spread), false, 0.0);
}

// `offset` is from the recipient to the light's position.
vec3 light_past_casters(vec3 radiance, LightRecord light, vec3 offset) {
  bool distant = light.kind == kDirectionalLight;
  if (distant) offset = -light.direction;
  mat2x3 source = disc_across(offset, light.half_size.x);
  if (light.kind >= kRectangleLight) {
    source = mat2x3(light.right * light.half_size.x,
                    cross(light.right, light.direction) * light.half_size.y);
  }
  return past_casters(radiance, offset, distant, source, light.kind == kRectangleLight,
                      light.kind < kRectangleLight ? light.half_size.x : 0.0);
}

#endif
