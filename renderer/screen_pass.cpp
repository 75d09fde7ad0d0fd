#include "renderer/screen_pass.hpp"

#include <glad/gl.h>

#include <algorithm>
#include <vector>

namespace oriel {
namespace {

void draw_within(const std::vector<glm::ivec4>& rectangles) {
  glEnable(GL_SCISSOR_TEST);
  for (const glm::ivec4& rectangle : rectangles) {
    glScissor(rectangle.x, rectangle.y, rectangle.z, rectangle.w);
    glDrawArrays(GL_TRIANGLES, 0, 3);
  }
  glDisable(GL_SCISSOR_TEST);
}

}  // namespace

void ScreenPass::use(std::string_view file, const gl::Options& options) {
  if (device_.prefers_compute()) {
    device_.programs().use({file}, options);
  } else {
    device_.programs().use({"gl/screen.vert", file}, options);
  }
}

void ScreenPass::run(const ViewList& views, int first_camera, int end_camera,
                     std::initializer_list<const gl::Texture*> outputs, const Regions& regions) {
  glm::ivec2 size = views[first_camera].size;
  for (const gl::Texture* output : outputs) {
    if (output != nullptr) size = glm::min(size, output->size());
  }
  if (device_.prefers_compute()) {
    for (int slot = 0; const gl::Texture* output : outputs) {
      if (output != nullptr) output->bind_image(slot);
      ++slot;
    }
    for (int first = first_camera; first < end_camera; first += glsl::kViewsInBlock) {
      views.bind(first, glsl::kViewsInBlock);
      glUniform1i(0, first);
      gl::dispatch(size, {16, 8}, std::min(end_camera - first, glsl::kViewsInBlock));
    }
    gl::barrier();
    return;
  }

  const gl::Object framebuffer = gl::make_framebuffer();
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer.id());
  std::vector<GLenum> attachments;
  for (const gl::Texture* output : outputs) {
    attachments.push_back(output != nullptr ? GL_COLOR_ATTACHMENT0 + attachments.size() : GL_NONE);
    // All layers at once: llvmpipe hands work to its threads whenever the target changes.
    if (output != nullptr)
      glFramebufferTexture(GL_FRAMEBUFFER, attachments.back(), output->id(), 0);
  }
  glDrawBuffers(static_cast<GLsizei>(attachments.size()), attachments.data());
  glViewport(0, 0, size.x, size.y);
  glBindVertexArray(no_vertices_.id());
  for (int camera = first_camera; camera < end_camera; ++camera) {
    views.bind(camera);
    glUniform1i(0, camera);
    if (regions.empty()) {
      glDrawArrays(GL_TRIANGLES, 0, 3);
    } else {
      draw_within(regions[camera]);
    }
  }
}

}  // namespace oriel
