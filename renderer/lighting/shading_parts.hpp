#pragma once

#include <vector>

#include "renderer/lighting/shadow_plan.hpp"
#include "renderer/screen_pass.hpp"

namespace oriel {

/// The blocks of some pictures that need the same work. llvmpipe runs both sides of a branch, so
/// each such part gets a shader of its own.
struct ShadingPart {
  BlockNeeds needs = BlockNeeds::everything;
  ScreenPass::Regions regions;

  /// Adds what leaves out the rest of the shader.
  gl::Options narrowed(gl::Options options) const {
    return options.set("SUNLIT", needs == BlockNeeds::no_shadow)
        .set("BARE", needs == BlockNeeds::background);
  }
};

/// Smaller pictures do not repay the shaders.
inline bool is_worth_parting(glm::ivec2 picture) { return picture.x * picture.y >= 128 * 128; }

/// `blocks` has each camera's in turn. No part is left out for being empty: its shader is then
/// compiled with the first picture, and not in the middle of a live view.
std::vector<ShadingPart> shading_parts(glm::ivec2 picture, std::vector<BlockNeeds> blocks,
                                       bool sunlit_apart);

}  // namespace oriel
