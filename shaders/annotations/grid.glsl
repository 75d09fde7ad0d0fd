// Grids on planes. A line's strength follows the size of its squares on the screen, so levels pass
// into each other with no seam, and lines are gone before they are close enough for moire.
#include "shaders/annotations/sheet.glsl"
#include "shaders/styles/table.glsl"

// Without its textures.
float rough_alpha(uint instance) {
  Look look = look_at(instance);
  uint flags = flags_at(instance);
  float alpha = unpackUnorm2x16(look.blue_alpha).y * ((flags & kGhost) != 0u ? 0.3 : 1.0);
  return (flags & kStyled) != 0u ? alpha * style_at(flags, look).opacity : alpha;
}

// In the grid's frame, but from the eye.
Ray grid_ray(GridRecord grid, vec2 pixel) {
  Ray ray = ray_at(pixel);
  mat3 rows = mat3(grid.row_x, grid.row_y, grid.row_z);
  return Ray(ray.origin * rows, ray.direction * rows);
}

float grid_distance(GridRecord grid, Ray ray) {
  float rate = abs(ray.direction.z) < 1e-20 ? 1e-20 : ray.direction.z;
  return -(grid.eye_z + ray.origin.z) / rate;
}

// How far the point on the plane moves toward a neighbouring pixel's.
vec2 grid_step(Ray ray, Ray neighbour, float t) {
  vec3 shift = neighbour.origin - ray.origin + t * (neighbour.direction - ray.direction);
  return shift.xy - ray.direction.xy * (shift.z / ray.direction.z);
}

// The share of the pixel in which no body is nearer. One that rises from the plane by less than a
// 5,000th of its distance counts as the floor.
float grid_visibility(GridRecord grid, ivec3 here) {
  float sum = 0;
  for (int i = 0; i < kSamples; ++i) {
    Ray ray = grid_ray(grid, sample_place(here, i));
    float t = grid_distance(grid, ray);
    float limit = t - 2e-4 * abs(t) * length(ray.direction) / abs(ray.direction.z);
    ivec3 texel = sample_texel(here, i);
    Hit hit = hit_at(texel);
    float through = hit.instance != kNothing && hit.t < limit ? 0.0 : 1.0;
#if BLENDING
    for (uint entry = first_blended(texel); entry != 0; entry = next_blended(entry)) {
      hit = blended_hit(entry);
      if (hit.t < limit) through *= 1 - rough_alpha(hit.instance);
    }
#endif
    sum += through;
  }
  return sum / kSamples;
}

// `pixel` is a place near `here`, and `shown` the picture under it.
vec4 grid_layer(GridRecord grid, ivec3 here, vec2 pixel, vec4 shown) {
  Ray ray = grid_ray(grid, pixel);
  float t = grid_distance(grid, ray);
  if (!(t >= view.near && t < min(view.far, 1e15)) || !has_ray(here.xy)) return vec4(0);
  vec2 from_eye = ray.origin.xy + t * ray.direction.xy;
  vec2 across = grid_step(ray, grid_ray(grid, pixel + vec2(1, 0)), t);
  vec2 down = grid_step(ray, grid_ray(grid, pixel + vec2(0, 1)), t);
  vec2 footprint = max(sqrt(across * across + down * down), vec2(1e-20));
  float coarsest = max(footprint.x, footprint.y);

  float strength = 0;
  float spacing = grid.spacing;
  for (int level = 0; level <= kGridLevels; ++level) {
    vec2 pixels = abs(fract((grid.phase + from_eye) / spacing + 0.5) - 0.5) * spacing / footprint;
    float square = spacing / coarsest;
    float major = level == 0 && grid.finest != 0u ? 0.0 : 0.3 * smoothstep(12.0, 80.0, square);
    float weight = 0.3 * smoothstep(4.0, 16.0, square) + major;
    strength = max(strength, weight * (1 - min(pixels.x, pixels.y)));
    spacing *= 10;
  }

  vec2 place = vec2(grid.eye_x, grid.eye_y) + from_eye;
  vec4 color = unpackUnorm4x8(grid.color);
  if (grid.plain != 0u) {
    float brightness = mix(1.0, dot(shown.rgb, vec3(0.3, 0.6, 0.1)), shown.a);
    color.rgb = vec3(mix(0.75, 0.1, smoothstep(0.24, 0.26, brightness)));
  }
  vec4 lines = layer_of(color, strength);
  if (grid.plain != 0u) {
    // The x axis is red and the y axis green, as far as there are lines.
    vec2 on_axis = clamp(1.25 - abs(place) / footprint, 0.0, 1.0) *
                   (0.8 * smoothstep(4.0, 16.0, spacing / 10 / coarsest));
    lines = over(layer_of(vec4(0.85, 0.2, 0.2, color.a), on_axis.y),
                 over(layer_of(vec4(0.25, 0.65, 0.15, color.a), on_axis.x), lines));
  }
  // A line on the border is whole, except toward the horizon, where a pixel spans the whole grid.
  vec2 reach = grid.half_size + min(1.5 * footprint, vec2(0.1 * grid.half_size));
  vec2 inside = clamp((reach - abs(place)) / footprint, 0.0, 1.0);
  return lines * (inside.x * inside.y * grid_visibility(grid, here));
}
