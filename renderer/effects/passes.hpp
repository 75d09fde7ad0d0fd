#pragma once

#include "renderer/effects/stage.hpp"

// The passes of each effect that has some of its own. table.cpp gives their order.
namespace oriel::effects {

// glow.cpp
void bloom(Stage& stage);
void lens_flare(Stage& stage);
void starburst(Stage& stage);

// blurs.cpp
void depth_of_field(Stage& stage);
void zoom_blur(Stage& stage);
/// For each tile, the source's texel that reaches farthest, among those within `reach` pixels.
gl::Texture& peaks_near_tiles(const Stage& stage, const gl::Texture& source, float reach,
                              bool vectors);

// temporal.cpp
void taa(Stage& stage);
void motion_blur(Stage& stage);

// color.cpp
void auto_exposure(Stage& stage);
void histogram(Stage& stage);
void color_grade(Stage& stage);

// ../weather/lens_droplets.cpp
void lens_droplets(Stage& stage);

// diagnostics.cpp
void calibration_chart(Stage& stage);
void debug(Stage& stage);

}  // namespace oriel::effects
