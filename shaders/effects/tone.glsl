// The picture's own tone curve and transfer. The options are numbered as ToneCurve and Transfer.
//! option TONE_CURVE 1 2 3 4 5 6
//! option TRANSFER 1
#include "shaders/effects/tone_curves.glsl"
#include "shaders/lighting/shading.glsl"

vec3 encode(vec3 c) { return transferred(TRANSFER, shading.inverse_gamma, c); }

vec3 to_display(vec3 radiance) { return encode(tone_mapped(TONE_CURVE, radiance)); }
