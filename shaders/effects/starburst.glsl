#include "shaders/effects/picture.glsl"
#include "shaders/lighting/shading.glsl"

layout(binding = kSunUnit) uniform sampler2DArray sun_place;

vec3 starburst(vec2 pixel, int camera) {
  vec3 sun = texelFetch(sun_place, ivec3(0, 0, camera), 0).xyz;
  float reach = settings.starburst_radius * picture_size().y;
  vec2 offset = pixel - sun.xy;
  float away = length(offset) / reach;
  float pitch = 2 * kPi / settings.starburst_spikes;
  float turns =
      (atan(-offset.y, offset.x + 1e-9) - radians(settings.starburst_angle_offset)) / pitch;
  // A spike that is thinner than a pixel is drawn wider and fainter.
  float width = 0.006 * reach;
  float drawn = max(width, 0.8);
  float beside = length(offset) * sin(abs(turns - round(turns)) * pitch) / drawn;
  float spike = exp(-beside * beside) * width / drawn / (0.25 + 6 * away);
  float halo = 0.003 / (0.0004 + away * away);
  float fade = max(1 - away, 0.0);
  return shading.sun_irradiance * settings.starburst_tint *
         (settings.starburst_strength * sun.z * (spike + 0.5 * halo) * fade * fade);
}
