#include "renderer/effects/passes.hpp"

namespace oriel::effects {

void calibration_chart(Stage& stage) {
  stage.use("chart");
  stage.redraw();
}

void debug(Stage& stage) {
  const gl::Texture& span = stage.texture("depth span", gl::Format::rgba32f, {1, 1});
  if (stage.settings.debug.view == DebugView::depth) {
    stage.use("depth_span");
    stage.run({&span});
  }
  span.bind(glsl::kFirstInputUnit);
  stage.use("debug");
  stage.redraw();
}

}  // namespace oriel::effects
