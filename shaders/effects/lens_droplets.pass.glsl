// Water on the lens. Each cell of a few grids holds one droplet at a time, which is a small lens.
#include "shaders/effects/picture.glsl"
#include "shaders/gl/screen_pass.glsl"
#include "shaders/weather/shelter.glsl"

FLOAT_OUTPUT(0, result);

// A Clock, in lifetimes.
layout(location = 1) uniform uint lifetimes;
layout(location = 2) uniform float lifetime_fraction;

const int kDropletGrids = 4;
const int kDropletTaps = 8;

struct Droplet {
  vec2 offset;   // of the pixel from its middle, in radii
  float radius;  // in heights of the picture
  float cover;
};

// `p` is in heights of the picture. The first grid has the largest droplets, with room to run down.
Droplet droplet_in(int grid, vec2 p) {
  float widest = settings.lens_droplets_size * pow(0.62, float(grid));
  vec2 cell_size = widest * (grid == 0 ? vec2(1.8, 4.5) : vec2(2.2));
  p = p / cell_size + 0.37 * grid;
  // Columns are staggered, so that no rows show.
  p.y += 0.618 * floor(p.x);
  uint salt = (uint(settings.weather_seed) * 4099 + view.world) * kDropletGrids + grid;
  uint cell = uint(int(floor(p.x))) * 4099 + uint(int(floor(p.y)));
  float life = lifetime_fraction + random3(uvec3(cell, salt, 0xffffffffu)).x;
  uint turn = lifetimes + uint(life);
  life = fract(life);
  vec3 own = random3(uvec3(cell, salt, turn));
  float chance = settings.lens_droplets_amount * (grid == 0 ? 1 : 0.6);
  if (own.z >= chance) return Droplet(vec2(0), 0, 0);

  vec3 shape = random3(uvec3(turn, cell, salt));
  float radius = 0.5 * widest * mix(0.55, 1.0, shape.x) * (1 - 0.3 * life);
  vec2 room = 0.5 * cell_size - 0.8 * widest;
  vec2 middle = room * (2 * own.xy - 1);
  float run = grid == 0 ? smoothstep(0.7, 1.1, life) : 0;
  middle.y = mix(middle.y, room.y, run);
  vec2 offset = ((fract(p) - 0.5) * cell_size - middle) / radius;
  // It sags, and clings unevenly.
  offset.x *= 1.05 + 0.3 * run - 0.12 * clamp(offset.y, -1.0, 1.0);
  offset += 0.07 * sin(2.3 * offset.yx + 20 * shape.yz);
  float edge = max(0.04 + 0.35 * settings.lens_droplets_blur, 0.7 / (radius * picture_size().y));
  edge = min(edge, 0.45);
  float cover = 1 - smoothstep(1 - edge, 1 + edge, length(offset));
  return Droplet(offset, radius,
                 cover * smoothstep(0.0, 0.01, life) * (1 - smoothstep(0.85, 1.0, life)));
}

void run(ivec3 here) {
  vec4 radiance = texelFetch(picture, here, 0);
  float height = picture_size().y;
  Droplet top = Droplet(vec2(0), 0, 0);
  for (int grid = 0; grid < kDropletGrids; ++grid) {
    Droplet droplet = droplet_in(grid, (here.xy + 0.5) / height);
    if (droplet.cover > top.cover) top = droplet;
  }
  if (top.cover > 0 && has_ray(here.xy)) {
    // Its surface steepens toward the rim, where much light is reflected away.
    float rim = min(dot(top.offset, top.offset), 1.0);
    float reach = settings.lens_droplets_refraction * height * (top.radius + 0.03);
    vec2 seen = here.xy - top.offset * reach * (1.2 + 1.3 * rim);
    vec4 sum = vec4(0);
    for (int i = 0; i < kDropletTaps; ++i) {
      float angle = 2.39996 * i + 2 * kPi * gradient_noise(vec2(here.xy));
      float spread = 0.4 * settings.lens_droplets_blur * reach * sqrt((i + 0.5) / kDropletTaps);
      sum += picture_at(seen + spread * vec2(cos(angle), sin(angle)), here.z);
    }
    sum.rgb *= 1 - 0.3 * rim * rim;
    float open = openness(here.z, vec3(0), vec3(0, 0, 1), 0.0);
    radiance = mix(radiance, sum / kDropletTaps, top.cover * open);
  }
  WRITE(result, radiance);
}
