// Adds one round of supersampling to the mean of those before it.
#include "shaders/effects/picture.glsl"
#include "shaders/gl/screen_pass.glsl"

layout(binding = kFirstInputUnit) uniform sampler2DArray earlier_mean;
layout(location = 1) uniform int earlier_rounds;

FLOAT_OUTPUT(0, mean);

void run(ivec3 here) {
  vec4 own = texelFetch(picture, here, 0);
  vec4 earlier = earlier_rounds > 0 ? texelFetch(earlier_mean, here, 0) : own;
  WRITE(mean, earlier + (own - earlier) / (earlier_rounds + 1));
}
