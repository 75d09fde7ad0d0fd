// The clouds' optical depth toward the main light, for one period of their pattern.
#define CLOUD_SHADOW_ACCESS
#include "shaders/atmosphere/clouds.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

void main() {
  const float steps = 8;
  uvec2 here = gl_GlobalInvocationID.xy;
  vec3 start = vec3(vec2(here) / (sky.clouds.shadow_side * cloud_periods_a_metre()), 0);
  vec3 way = up_through_clouds() * sky.clouds.thickness;
  float sum = 0;
  for (float i = 0.5; i < steps; ++i)
    sum += cloud_density(depth_in_cloud(start + way * (i / steps)));
  cloud_shadows[here.y * sky.clouds.shadow_side + here.x] = sqrt(sum * length(way) / steps);
}
