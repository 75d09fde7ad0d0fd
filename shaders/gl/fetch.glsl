// A texture of unsigned words that is only fetched from. llvmpipe works out a mipmap level for each
// lane of a fetch, which is most of its cost, so there a gl::Texture is bound as an image too.
//! option ON_CPU 1
#include "shaders/gl/bindings.glsl"

#if ON_CPU
#define FETCHED(name, format, unit) \
  layout(binding = kFetchedImage + unit, format) restrict readonly uniform uimage2DArray name;
#define FETCH(name, texel) imageLoad(name, texel)
#define FETCHED_SIZE(name) imageSize(name)
#else
#define FETCHED(name, format, unit) layout(binding = unit) uniform usampler2DArray name;
#define FETCH(name, texel) texelFetch(name, texel, 0)
#define FETCHED_SIZE(name) textureSize(name, 0)
#endif
