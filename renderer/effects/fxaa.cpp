#include "renderer/effects/fxaa.hpp"

#include <glad/gl.h>

namespace oriel {

void fxaa(ScreenPass& pass, const FxaaSettings& settings, const ViewList& views, int cameras,
          const gl::Texture& source, const gl::Texture& target) {
  pass.use("effects/fxaa.pass.glsl", {});
  glUniform1f(1, settings.threshold);
  glUniform1f(2, settings.subpixel);
  source.bind(glsl::kSourceUnit);
  pass.run(views, 0, cameras, {&target});
}

}  // namespace oriel
