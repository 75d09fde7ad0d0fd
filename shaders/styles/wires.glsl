// Wireframes, from a point's distance to the nearest line, in pixels.
#include "shaders/geometry/surface.glsl"

// For a value that is 0 on the line, and its change from one pixel to the next.
float pixels_to_zero(float value, vec2 steps) { return abs(value) / max(length(steps), 1e-20); }

float pixels_to_multiple(float value, vec2 steps, float period) {
  return pixels_to_zero(value - period * round(value / period), steps);
}

float pixels_to_edge(Triangle triangle, vec3 position, mat2x3 steps) {
  vec3 weights = weights_at(triangle, position);
  mat3x2 rates =
      transpose(mat2x3(weights_along(triangle, steps[0]), weights_along(triangle, steps[1])));
  return min(pixels_to_zero(weights.x, rates[0]),
             min(pixels_to_zero(weights.y, rates[1]), pixels_to_zero(weights.z, rates[2])));
}

// A box has its edges, and a plane eight squares a side. Round shapes have their rims, and
// meridians and parallels every 30 degrees. All is in the shape's frame.
float pixels_to_net(uint kind, float stretch, vec3 p, vec3 normal, mat3x2 rates) {
  const float kNever = 1e30;
  const float kStep = kPi / 6;
  vec3 facing = abs(normalize(normal));
  vec3 to_face =
      vec3(pixels_to_zero(1 - abs(p.x), rates[0]), pixels_to_zero(1 - abs(p.y), rates[1]),
           pixels_to_zero(1 - abs(p.z), rates[2]));
  if (kind == kBox) {
    to_face = mix(to_face, vec3(kNever), greaterThan(facing, vec3(0.7)));
    return min(to_face.x, min(to_face.y, to_face.z));
  }
  if (kind == kPlane) {
    return min(pixels_to_multiple(p.x, rates[0], 0.25), pixels_to_multiple(p.y, rates[1], 0.25));
  }

  float radius = max(length(p.xy), 1e-6);
  vec2 outward = (p.x * rates[0] + p.y * rates[1]) / radius;
  vec2 around = (p.x * rates[1] - p.y * rates[0]) / (radius * radius);
  float meridian = pixels_to_multiple(atan(p.y, radius > 1e-6 ? p.x : 1.0), around, kStep);
  if (kind == kCylinder || kind == kCone) {
    bool on_end = facing.z > 0.9999 && abs(p.z) > 0.999;
    return min(meridian, on_end ? pixels_to_zero(1 - radius, outward) : to_face.z);
  }
  float height = abs(p.z) - stretch;
  if (height <= 0) return min(meridian, pixels_to_zero(height, rates[2]));
  vec2 upward = radius * sign(p.z) * rates[2] - height * outward;
  return min(meridian, pixels_to_multiple(atan(height, radius), upward, kStep));
}

// The share of the pixel that lines of that width cover.
float wire_cover(vec2 pixel, Hit hit, Instance instance, Look look, float width) {
  Ray ray = ray_at(pixel);
  vec3 position = ray.origin + hit.t * ray.direction;
  uint kind = instance.flags & kKindMask;
  float pixels = 1e30;
#if PATTERNED_MESHES
  if (kind == kMesh) {
    Triangle triangle = triangle_at(instance, look, hit.face);
    pixels = pixels_to_edge(triangle, position, steps_on_plane(pixel, hit.t, triangle.normal));
  }
#endif
#if PATTERNED_SHAPES
  if (kind != kMesh) {
    vec3 normal = unpack_normal(hit.normal);
    mat3 axes = axes_of(instance);
    mat3 to_shape = inverse(axes);
    float stretch = kind == kCapsule ? max(uintBitsToFloat(look.piece), 0.0) : 0.0;
    pixels =
        pixels_to_net(kind, stretch, to_shape * (position - origin_of(instance)),
                      normal * mat3(normalize(axes[0]), normalize(axes[1]), normalize(axes[2])),
                      transpose(to_shape * steps_on_plane(pixel, hit.t, normal)));
  }
#endif
  // The overlap of the line with a box of one pixel.
  return max(min(pixels + 0.5, width / 2) - max(pixels - 0.5, -width / 2), 0.0);
}
