// Applies a meter's exposure.
#include "shaders/effects/picture.glsl"
#include "shaders/gl/screen_pass.glsl"

layout(binding = kFirstInputUnit) uniform sampler2DArray meter;

FLOAT_OUTPUT(0, exposed);

void run(ivec3 here) {
  vec4 c = texelFetch(picture, here, 0);
  float factor = exp2(texelFetch(meter, ivec3(kMeterBins, 0, here.z), 0).x);
  WRITE(exposed, vec4(min(c.rgb * factor, kMostRadiance), c.a));
}
