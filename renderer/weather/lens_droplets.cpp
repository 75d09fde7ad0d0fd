#include <glad/gl.h>

#include "renderer/effects/passes.hpp"
#include "renderer/weather/records.hpp"

namespace oriel::effects {

void lens_droplets(Stage& stage) {
  const Settings& settings = stage.settings;
  stage.use("lens_droplets",
            gl::Options().set("SHELTER", settings.rain.enabled && settings.weather.shelter));
  const glsl::Clock clock = clock_at(stage.job.version->time, settings.lens_droplets.lifetime);
  glUniform1ui(1, clock.periods);
  glUniform1f(2, clock.fraction);
  stage.redraw();
}

}  // namespace oriel::effects
