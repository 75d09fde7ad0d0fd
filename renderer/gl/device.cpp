#include "renderer/gl/device.hpp"

#include <glad/gl.h>

#include "renderer/shared_glsl.hpp"

namespace oriel::gl {

Device::Device(bool prefers_compute)
    : prefers_compute_(prefers_compute),
      has_wide_atomics_(GLAD_GL_NV_shader_atomic_int64 != 0 && GLAD_GL_ARB_gpu_shader_int64 != 0) {
  glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
  // Row 0 is the top of the picture, so to GL it is mirrored.
  glFrontFace(GL_CW);
  glEnable(GL_PROGRAM_POINT_SIZE);
  glDisable(GL_DITHER);
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
}

void Device::clear(Texture& texture, int first_layer, int layers) {
  programs_.use({"gl/clear.comp"});
  texture.bind_word_image(glsl::kTargetImage);
  glUniform1i(0, first_layer);
  dispatch(texture.size(), {32, 8}, layers);
}

void Device::make_mipmaps(Texture& texture, int layers) {
  if (!prefers_compute_) return texture.make_mipmaps();
  programs_.use({"gl/halve.comp"});
  texture.bind(glsl::kSourceUnit);
  for (int level = 1; level < texture.levels(); ++level) {
    texture.bind_image(glsl::kTargetImage, level);
    glUniform1f(0, static_cast<float>(level - 1));
    dispatch(glm::max(texture.size() >> level, 1), {16, 8}, layers);
    barrier();
  }
}

void dispatch(glm::ivec2 threads, glm::ivec2 group, int layers) {
  const glm::ivec2 groups = (threads + group - 1) / group;
  glDispatchCompute(groups.x, groups.y, layers);
}

void dispatch_groups(std::uint64_t groups, int layers) {
  if (groups == 0) return;
  const std::uint64_t rows = (groups + 65534) / 65535;
  glDispatchCompute((groups + rows - 1) / rows, rows, layers);
}

}  // namespace oriel::gl
