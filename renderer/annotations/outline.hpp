#pragma once

#include "renderer/gl/buffer.hpp"
#include "renderer/renderer.hpp"
#include "renderer/screen_pass.hpp"
#include "renderer/targets.hpp"

namespace oriel {

/// How many pixels a job's outlines reach beyond a body; 0 if it has none.
int outline_reach(const RenderJob& job);

/// Finds the pixels that outlines run around.
class OutlineSeeds {
 public:
  /// Leaves them bound for shaders/annotations/outline.glsl. `options` describe the samples.
  void find(gl::Device& device, ScreenPass& screen, const RenderJob& job, const ViewList& views,
            int cameras, int picture_height, const gl::Options& options);

 private:
  struct Textures {
    explicit Textures(glm::ivec2 size);
    std::uint64_t bytes() const { return seeds.bytes(); }

    gl::Texture seeds;
    /// The widest outline in each block of pixels.
    gl::Texture reaches;
  };

  RecentlyUsed<Textures> textures_;
  gl::Table selected_{"selected ids", 1};
};

}  // namespace oriel
