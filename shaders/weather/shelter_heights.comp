// Turns the depths of shelter maps into heights, in a buffer: shading has no texture unit to spare.
#include "shaders/effects/bindings.glsl"
#include "shaders/geometry/views.glsl"
#include "shaders/weather/records.glsl"

layout(local_size_x = 32, local_size_y = 8) in;

layout(binding = kFirstInputUnit) uniform sampler2DArray depths;
layout(std430, binding = kShelterHeightStorage) restrict writeonly buffer ShelterHeights {
  float shelter_heights[];
};

void main() {
  ivec3 texel = ivec3(gl_GlobalInvocationID);
  int side = textureSize(depths, 0).x;
  float depth = texelFetch(depths, texel, 0).x;
  shelter_heights[(texel.z * side + texel.y) * side + texel.x] =
      depth > 0 ? (2 * depth - 1) * views[texel.z].far : -1e30;
}
