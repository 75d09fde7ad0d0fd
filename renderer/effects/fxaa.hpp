#pragma once

#include "renderer/screen_pass.hpp"
#include "schemas/settings.hpp"

namespace oriel {

/// How many rows above and below a pixel FXAA reads.
inline constexpr int kFxaaReach = 24;

/// Smooths the edges in each camera's display colours.
void fxaa(ScreenPass& pass, const FxaaSettings& settings, const ViewList& views, int cameras,
          const gl::Texture& source, const gl::Texture& target);

}  // namespace oriel
