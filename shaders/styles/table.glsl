#include "shaders/geometry/tables.glsl"
#include "shaders/styles/records.glsl"

layout(std430, binding = kStyleStorage) restrict readonly buffer Styles { StyleRecord styles[]; };

uint flags_at(uint instance) { return texelFetch(instance_table, int(instance) * 5 + 1).w; }

// For an instance without kStyled, its fields mean nothing.
StyleRecord style_at(uint flags, Look look) {
  return styles[(flags & kStyled) != 0u ? look.label : 0u];
}

uint label_at(uint instance) {
  uint flags = flags_at(instance);
  Look look = look_at(instance);
  return (flags & kStyled) != 0u ? style_at(flags, look).label : look.label;
}
