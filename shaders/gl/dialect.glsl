// NVIDIA's compiler finds clamp(x, 0, 0.5) ambiguous: give the bounds of such calls one type.
//
// Lets a file compile as both GLSL and C++, through renderer/shared_glsl.hpp. Such a file uses no
// swizzles, and gives its float literals a suffix.

#ifdef __cplusplus
#define SHARED inline
#define CONSTANT constexpr
#define IN(type) const type&
#define INOUT(type) type&
#define PRECISE
#else
#define SHARED
#define CONSTANT const
#define IN(type) type
#define INOUT(type) inout type
#define PRECISE precise
#endif

#include "shaders/gl/constants.glsl"
