#include <glad/gl.h>

#include <cmath>

#include "renderer/effects/passes.hpp"

namespace oriel::effects {

gl::Texture& peaks_near_tiles(const Stage& stage, const gl::Texture& source, float reach,
                              bool vectors) {
  const glm::ivec2 tiles = (stage.size() + glsl::kTileSide - 1) / glsl::kTileSide;
  const gl::Texture& own = stage.texture("tile peaks", gl::Format::rgba16f, tiles);
  gl::Texture& around = stage.texture("tile peaks", gl::Format::rgba16f, tiles, 1);
  stage.use("tile_peak", gl::Options().set("VECTORS", vectors));
  source.bind(glsl::kFirstInputUnit);
  glUniform3i(1, glsl::kTileSide, 0, glsl::kTileSide);
  stage.run({&own});
  const auto neighbours = static_cast<int>(std::ceil(reach / glsl::kTileSide));
  own.bind(glsl::kFirstInputUnit);
  glUniform3i(1, 1, -neighbours, 2 * neighbours + 1);
  stage.run({&around});
  return around;
}

void depth_of_field(Stage& stage) {
  const gl::Texture& defocus = stage.texture("defocus", gl::Format::r32f, stage.size());
  stage.use("defocus");
  stage.run({&defocus});
  peaks_near_tiles(stage, defocus, stage.settings.depth_of_field.max_radius + 1, false)
      .bind(glsl::kSecondInputUnit);
  defocus.bind(glsl::kFirstInputUnit);
  stage.use("depth_of_field");
  stage.redraw();
}

void zoom_blur(Stage& stage) {
  stage.use("zoom_blur");
  stage.redraw();
}

}  // namespace oriel::effects
