#include "shaders/glass/records.glsl"

layout(std140, binding = kGlassBlock) uniform GlassBlock { GlassInputs glass_inputs; };
