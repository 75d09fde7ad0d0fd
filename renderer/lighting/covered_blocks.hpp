#pragma once

#include <span>

#include "renderer/lighting/shadow_plan.hpp"
#include "renderer/screen_pass.hpp"

namespace oriel {

/// Pictures cut into the blocks that show some surface and those that show only the background.
/// llvmpipe runs both sides of a branch, so the latter get a shader of their own.
struct CoveredBlocks {
  /// `ranges` are those of each camera in turn.
  CoveredBlocks(glm::ivec2 picture, std::span<const DepthRange> ranges);

  /// Never empty for a camera, so that every picture compiles the shader of its surfaces.
  ScreenPass::Regions covered;
  ScreenPass::Regions bare;
  bool has_bare = false;
};

}  // namespace oriel
