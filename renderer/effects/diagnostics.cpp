#include "renderer/effects/passes.hpp"
#include "renderer/effects/survey.hpp"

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
  const ActiveEffects active(stage.settings);
  stage.use(
      "debug",
      gl::Options().set("SURROUNDINGS", active.needs_survey()).set("LIT", Survey::is_lit(active)));
  stage.redraw();
}

}  // namespace oriel::effects
