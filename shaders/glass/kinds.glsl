// What screen-space glass, traced glass and their shadows have in common.
#include "shaders/materials/material.glsl"
#include "shaders/styles/table.glsl"

// Glass that is partly not there bends no ray, and blends.
bool is_traced(uint flags, Look look) {
  uint material_flags = material_at(look.material).flags;
  bool faded = look.blue_alpha >> 16 != 0xffffu && (material_flags & kIgnoresAlpha) == 0u;
#if STYLES
  faded = faded || (flags & (kGhost | kWiresOnly | kExactColor)) != 0u ||
          ((flags & kStyled) != 0u && style_at(flags, look).opacity < 1);
#endif
  return (flags & kGlass) != 0u && !faded && (material_flags & kSimple) == 0u;
}

// The scale of a mesh's instance; a shape's axes hold its size too, so it has none.
float thickness_scale(uint index) {
  Instance instance = instance_at(index);
  if ((instance.flags & kKindMask) != kMesh) return 1.0;
  return (length(instance.axis_x) + length(instance.axis_y) + length(instance.axis_z)) / 3;
}

// The alpha of the lobe in which light leaves a sheet. Each of two faces turns a ray by (ior - 1)
// times its tilt, where a mirror would turn it by twice that.
float frost(float alpha, float ior) { return alpha * min(sqrt(0.5) * (ior - 1), 1.0); }
