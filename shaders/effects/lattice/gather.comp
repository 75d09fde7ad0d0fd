// Sends rays from the middle pixel of each square into the lattice. Each square of a repeating
// pattern takes another share of the directions.
#include "shaders/effects/lattice/gathered.glsl"
#include "shaders/effects/lattice/trace.glsl"
#include "shaders/effects/surroundings/sampling.glsl"
#include "shaders/geometry/tables.glsl"
#include "shaders/lighting/environment.glsl"

layout(local_size_x = 8, local_size_y = 4) in;

layout(location = 0) uniform int camera;
// A square's side; its rays along axes and around the mirror direction; and the word of a wall that
// holds its light.
layout(location = 1) uniform ivec4 effort;
// Of the pattern: 4 or 8.
layout(location = 2) uniform int period;
// In cells. The sky counts as this far away.
const float kFarthest = 32;

layout(binding = 0) writeonly uniform uimage2DArray surface_result;
layout(binding = 1) writeonly uniform uimage2DArray light_result;

// The finest level that holds a point or, by chance near its faces, the next.
int level_at(vec3 position, float random) {
  int found = lattice.level_count - 1;
  for (int i = found - 1; i >= 0; --i) {
    LatticeLevel level = lattice.levels[i];
    vec3 point = (position - level.corner) / level.cell;
    if (brightest(max(level.sure_low - point, point - level.sure_high)) < random * level.fade)
      found = i;
  }
  return found;
}

// With which `mirror_sample` gives a direction.
float mirror_density(vec3 to_eye, vec3 normal, float alpha, vec3 direction) {
  vec3 halfway = normalize(to_eye + direction + 1e-6 * normal);
  float cosine = max(dot(halfway, normal), 0.0);
  float d = cosine * cosine * (alpha * alpha - 1) + 1;
  return alpha * alpha * cosine / (4 * kPi * d * d * max(dot(halfway, to_eye), 0.05));
}

// Each ray counts for both lobes, by the balance heuristic (Veach 1995).
void gather(inout Gathered g, vec3 position, vec3 normal, vec3 to_eye, float depth, float alpha,
            ivec2 square) {
  int turns = period * period;
  int turn = interleaved(square & period - 1);
  int scattered = (4 * turn_of(square) + (turn_of(square >> 2) >> 2)) * turns / 64;
  int level = level_at(position, (scattered + 0.5) / turns);
  g.cell = lattice.levels[level].cell;
  // The way to the eye is surely clear, and leads out of any corner.
  Start start =
      start_at(level, position + g.cell * (0.25 * normal + min(0.9, depth / g.cell) * to_eye));
  start = shifted(start, -min(0.7, depth / g.cell) * to_eye);
  vec3 tangent = tangent_near(vec3(0.8, 0.6, 0), normal);
  mat2x3 plane = mat2x3(tangent, cross(normal, tangent));
  int axes = axis_count();

  Tally diffuse = empty_tally();
  Tally specular = empty_tally();
  for (int i = -effort.z; i < effort.y; ++i) {
    vec3 mirrored = mirror_sample(to_eye, normal, alpha,
                                  spread(turns * max(-1 - i, 0) + scattered, turns * effort.z));
    SkyAxis axis = sky_axis(i < 0 ? nearest_axis(mirrored, axes) : turn * effort.y + i);
    bool ahead = dot(axis.forward, i < 0 ? mirrored : normal) >= 0;
    vec3 direction = i < 0 ? mirrored : ahead ? axis.forward : -axis.forward;
    float cosine = dot(direction, normal);
    // One that grazes the surface brings next to nothing, and takes longest.
    if (!(cosine > (i < 0 ? 0.0 : 0.06))) continue;

    // Starts are spread over a cell, whose edges would show.
    vec2 dither = fract(vec2(0.7548777, 0.5698403) * (turn + 67 * (i + 8))) - 0.5;
    Traced ray = trace(shifted(start, plane * dither), normal, direction, kEndless, effort.w);
    vec3 sky = ahead ? axis.sky_ahead.rgb : axis.sky_behind.rgb;
    float density = mirror_density(to_eye, normal, alpha, direction);
    float solid_angle = 1 / (effort.y / (axes * axis.solid_angle) + effort.z * density);
    count_ray(diffuse, ray, sky, solid_angle * cosine);
    g.nearness +=
        solid_angle * cosine * luminance(sky) / clamp(ray.range, g.cell, kFarthest * g.cell);
    count_ray(specular, ray, sky, solid_angle * density * min(4 * cosine, 1.0));
  }

  // What the environment gives in other colours than its grey share goes with the bounce.
  vec3 seen = diffuse.sky_seen / diffuse.sky;
  float open = luminance(seen);
  g.diffuse =
      vec4(diffuse.light / diffuse.weight + (seen - open) * diffuse_environment(normal), open);
  g.specular = vec4(specular.light / specular.weight,
                    luminance(specular.sky_seen) / luminance(specular.sky));
  g.weights = vec2(luminance(diffuse.sky), luminance(specular.sky));
  g.nearness /= g.weights.x;
}

void main() {
  // A group takes the squares that have one turn, since parallel rays take about as long.
  ivec2 group = ivec2(gl_WorkGroupID.xy);
  ivec3 here = ivec3(
      group % period + period * (group / period * ivec2(8, 4) + ivec2(gl_LocalInvocationID.xy)),
      camera);
  select_view(camera);
  if (any(greaterThanEqual(vec2(here.xy * effort.x), view.size))) return;
  load_shading();
  ivec2 pixel = middle_pixel(here.xy, effort.x);
  Hit hit = hit_at(ivec3(pixel, camera));
  Gathered g = Gathered(hit.t, unpack_normal(hit.normal), 0.0, 0.0, vec4(0), vec4(0), vec2(0));
  if (hit.instance != kNothing) {
    float roughness = unpackUnorm2x16(look_at(hit.instance).metallic_roughness).y;
    // A sharper lobe would show the cells.
    gather(g, point_at(vec2(pixel), hit.t) - to_eye_space(lattice.cell, lattice.offset), g.normal,
           -normalize(ray_at(vec2(pixel)).direction), abs(hit.t), max(roughness * roughness, 0.05),
           here.xy);
    float width = max(pixel_width(vec2(pixel), hit.t), 1e-18);
    g.cell = clamp(g.cell / width, 1e-3, 1e4);
    g.nearness = min(g.nearness * width, 1e3);
  }
  imageStore(surface_result, here, pack_gathered_surface(g));
  imageStore(light_result, here, pack_gathered_light(g));
}
