#include "shaders/gl/bindings.glsl"
#include "shaders/lighting/records.glsl"

layout(std140, binding = kShadingBlock) uniform ShadingBlock { Shading shading; };
