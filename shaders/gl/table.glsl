// A gl::Table is bound twice: as a buffer texture, and as a storage block, which an NVIDIA GPU
// reads a little faster.
//! option STORED_TABLES 1
#include "shaders/gl/bindings.glsl"

#if STORED_TABLES
#define TABLE(name, Row, unit)                                                           \
  layout(binding = unit) uniform usamplerBuffer name;                                    \
  layout(std430, binding = kTableStorage + unit) restrict readonly buffer name##_block { \
    Row name##_rows[];                                                                   \
  };
#define ROW(name, index) name##_rows[index]
#else
#define TABLE(name, Row, unit) layout(binding = unit) uniform usamplerBuffer name;
#define ROW(name, index) texelFetch(name, int(index))
#endif
