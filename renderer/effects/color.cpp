// Metering, and the grade's table.
#include <glad/gl.h>

#include <cmath>

#include "renderer/effects/passes.hpp"

namespace oriel::effects {
namespace {

constexpr glm::ivec2 kMeterSize{glsl::kMeterBins + 1, 1};
/// After so many of its time constants with nothing new, a view takes the exposure that it tends
/// to.
constexpr double kSettlingTimes = 7;

void run_meter(const Stage& stage, const gl::Texture& meter, double inertia) {
  stage.device.programs().use({"effects/meter.comp"});
  meter.bind_image(0);
  glUniform1f(0, static_cast<float>(inertia));
  gl::dispatch_groups(stage.cameras);
  gl::barrier();
}

}  // namespace

void auto_exposure(Stage& stage) {
  ViewHistory* history = stage.history;
  double inertia = 0;
  if (history != nullptr && history->meter.layers() == 0) {
    history->meter = {"exposure", gl::Format::r32f, kMeterSize};
    history->meter.reserve(1);
  } else if (history != nullptr) {
    const double time = stage.settings.auto_exposure.adaptation_time;
    if (history->still_time < kSettlingTimes * time) {
      inertia = std::exp(-history->elapsed / time);
      history->unsettled = true;
    }
  }
  const gl::Texture& meter =
      history != nullptr ? history->meter : stage.texture("exposure", gl::Format::r32f, kMeterSize);
  run_meter(stage, meter, inertia);
  meter.bind(glsl::kFirstInputUnit);
  stage.use("expose");
  stage.redraw();
}

void histogram(Stage& stage) {
  const gl::Texture& meter = stage.texture("histogram", gl::Format::r32f, kMeterSize);
  run_meter(stage, meter, 0);
  meter.bind(glsl::kHistogramUnit);
}

void color_grade(Stage& stage) {
  const TextureData* table = stage.settings.color_grade.lut.get();
  if (table == nullptr) return;
  const glm::ivec2 size(table->width, table->height);
  const auto [lut, is_new] =
      stage.scratch.get({"colour table", gl::Format::rgba16f, size, 0, table->hash}, 1);
  if (is_new) lut.write_level(0, table->radiance.data());
  lut.bind(glsl::kLutUnit);
}

}  // namespace oriel::effects
