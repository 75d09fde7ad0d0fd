#include "shaders/weather/records.glsl"

layout(local_size_x = 256) in;

layout(std430, binding = kDropStorage) restrict writeonly buffer Drops { uvec4 drops[]; };
layout(location = 0) uniform uint count;

void main() {
  if (gl_GlobalInvocationID.x < count) drops[gl_GlobalInvocationID.x] = uvec4(0);
}
