// A gl::Table is bound twice. An NVIDIA GPU reads it faster as a storage block, since it fetches a
// texel of a buffer texture once for each thread, even if they all want the same.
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
