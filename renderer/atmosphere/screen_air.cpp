#include "renderer/atmosphere/screen_air.hpp"

#include <glad/gl.h>

#include "protocol/materials/air_records.hpp"
#include "renderer/shared_glsl.hpp"

namespace oriel::effects {

void light_shafts(Stage& stage) {
  if (!stage.settings.sun.enabled) return;
  constexpr int kRows = 270;
  const int pitch = (stage.size().y + kRows - 1) / kRows;
  const glm::ivec2 small = (stage.size() + pitch - 1) / pitch;
  const auto use = [&](int step, glm::vec2 size) {
    stage.use(
        "light_shafts",
        gl::Options().set("STAGE", step).set("CLOUDS", step == 0 && stage.settings.clouds.enabled));
    glUniform2f(1, 1 / size.x, 1 / size.y);
  };
  for (int step = 0; step < 2; ++step) {
    const gl::Texture& target = stage.texture("light shafts", gl::Format::rgba16f, small, step);
    use(step, small);
    stage.run({&target});
    target.bind(glsl::kFirstInputUnit);
  }
  use(2, stage.size());
  stage.redraw();
}

void heat_haze(Stage& stage) {
  stage.use("heat_haze");
  glUniform1f(1, phase_at(stage.job.version->time, 2.5 * stage.settings.heat_haze.speed));
  stage.redraw();
}

}  // namespace oriel::effects
