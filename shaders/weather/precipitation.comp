// Draws drops or flakes in front of the bound surfaces. Each thread places one, and the whole group
// then draws those in sight, since a near one covers thousands of pixels.
#include "shaders/weather/drops.glsl"
#include "shaders/weather/particles.glsl"

layout(local_size_x = kParticleGroup) in;

// In each shell.
layout(location = 1) uniform uint particle_count;

// In pixels.
struct Streak {
  vec2 middle;
  vec2 half_path;
  float reach;  // from its path
  float t;
  float cover;
  uint color;
};

shared Streak streaks[kParticleGroup];
shared uint streak_count;

void add_streak(Particle particle, int camera) {
  vec3 middle = find_pixel(particle.position, 0.5 * view.size, 8);
  if (!(middle.z > view.near && middle.z < view.far)) return;
#if LENS
  // The search may have found nothing.
  vec3 found = normalize(ray_at(clamp(middle.xy, vec2(0), view.size - 1)).direction);
  if (!(in_picture(middle.xy) && dot(found, normalize(particle.position)) > 0.9999)) return;
#endif
  vec3 end = find_pixel(particle.position + 0.5 * particle.path, middle.xy, 2);
  vec2 half_path = end.xy - middle.xy;
  float radius = particle.radius / pixel_width(middle.xy, middle.z);
  float reach = max(1.5 * radius, 1.0);
  vec2 beyond = abs(middle.xy + 0.5 - 0.5 * view.size) - 0.5 * view.size - abs(half_path) - reach;
  if (!(end.z > 0 && beyond.x < 0 && beyond.y < 0)) return;

  vec4 tint = snows ? settings.snow_color : settings.rain_color;
  // Under a pixel, it gets fainter in place of thinner, if by less than it should, to stay in
  // sight.
  float path = 2 * length(half_path);
  float cover = pow(1.5 * radius / reach * (path + 1.5 * radius) / (path + reach), 0.8);
  // The longer its way, the less time it spends in each pixel.
  cover /= 1 + length(particle.path) / 0.25;
  // One that is close to the lens is far out of focus.
  float sharp = view.orthographic != 0 ? 1 : smoothstep(0.3, 1.0, middle.z);
  sharp *= 1 - smoothstep(0.02, 0.05, radius / shading.picture_size.y);
  cover =
      tint.a * min(cover * particle.weight, 1.0) * sharp *
      openness(camera, particle.position + 0.5 * particle.path, vec3(weather.shelter_axes[2]), 0.0);
  if (!(cover > 1e-3)) return;
  vec3 away = view.orthographic != 0 ? view.forward : normalize(particle.position);
  uint color = pack_drop_color(tint.rgb * particle_light(particle.position, away));
  streaks[atomicAdd(streak_count, 1)] = Streak(middle.xy, half_path, reach, middle.z, cover, color);
}

void draw_streak(Streak s, int camera) {
  // In these coordinates it runs more along x than along y.
  bool steep = abs(s.half_path.y) > abs(s.half_path.x);
  vec2 middle = steep ? s.middle.yx : s.middle;
  vec2 half_path = steep ? s.half_path.yx : s.half_path;
  vec2 size = steep ? view.size.yx : view.size;
  float slope = half_path.x != 0 ? half_path.y / half_path.x : 0;
  float across = s.reach * sqrt(1 + slope * slope);
  int first = int(max(ceil(middle.x - abs(half_path.x) - s.reach), 0.0));
  int last = int(min(middle.x + abs(half_path.x) + s.reach, size.x - 1));
  int rows = int(ceil(2 * across));
  float length2 = dot(half_path, half_path);
  for (int i = int(gl_LocalInvocationIndex); i < (last + 1 - first) * rows; i += kParticleGroup) {
    float x = first + i / rows;
    vec2 at = vec2(x, ceil(middle.y + slope * (x - middle.x) - across) + i % rows);
    if (at.y < 0 || at.y >= size.y) continue;
    float along = clamp(dot(at - middle, half_path) / max(length2, 1e-12), -1.0, 1.0);
    float cover =
        s.cover * smoothstep(0.0, 1.0, 1 - distance(at, middle + along * half_path) / s.reach);
    // A long streak tapers.
    cover *= 1 - along * along * length2 / (length2 + 16 * s.reach * s.reach);
    ivec3 texel = ivec3(steep ? at.yx : at, camera);
    Hit hit = hit_at(texel);
    if (cover > 0 && (hit.instance == kNothing || s.t < hit.t)) {
      atomicMax(drops[drop_index(texel)], pack_drop_cover(cover) | s.color);
    }
  }
}

void main() {
  int camera = int(gl_WorkGroupID.z);
  select_view(camera);
  load_shading();
  if (gl_LocalInvocationIndex == 0) streak_count = 0;
  barrier();
  Particle particle = particle_at(gl_GlobalInvocationID.x, int(gl_WorkGroupID.y));
  if (gl_GlobalInvocationID.x < particle_count && particle.weight > 0) add_streak(particle, camera);
  barrier();
  for (uint i = 0; i < streak_count; ++i) draw_streak(streaks[i], camera);
}
