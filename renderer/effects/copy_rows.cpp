#include "renderer/effects/copy_rows.hpp"

#include <glad/gl.h>

#include "renderer/effects/stage.hpp"

namespace oriel {

void copy_rows(gl::Device& device, const gl::Texture& source, const gl::Texture& target,
               const RowCopy& copy) {
  if (!device.prefers_compute()) {
    glCopyImageSubData(source.id(), GL_TEXTURE_2D_ARRAY, 0, 0, copy.source_row, 0, target.id(),
                       GL_TEXTURE_2D_ARRAY, 0, 0, copy.target_row, copy.target_layer,
                       target.size().x, copy.rows, copy.layers);
    return;
  }
  device.programs().use({"effects/copy_rows.comp"},
                        gl::Options().set("WORDS", source.format() == gl::Format::rgba32ui));
  source.bind(glsl::kFirstInputUnit);
  target.bind_image(0);
  glUniform4i(0, copy.source_row, copy.target_row, copy.rows, copy.target_layer);
  gl::dispatch({target.size().x, copy.rows}, {32, 8}, copy.layers);
  gl::barrier();
}

}  // namespace oriel
