#include "tools/bench/effects.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "renderer/effects/table.hpp"
#include "tools/bench/stage.hpp"

namespace oriel::bench {
namespace {

class EffectTimer {
 public:
  explicit EffectTimer(const Options& options)
      : stage_("pile_1k", options), seconds_(options.seconds / 15) {
    // The same picture, with more pixels.
    const double scale = 1.5 * std::sqrt(options.fraction);
    camera_ = stage_.workload().cameras.front();
    camera_.width = static_cast<std::uint32_t>(std::ceil(camera_.width * scale));
    camera_.height = static_cast<std::uint32_t>(std::ceil(camera_.height * scale));
    for (std::size_t i = 0; i < 6; ++i) camera_.K[i] *= scale;
  }

  /// The median over steps in which every body moves. If `added`, a step with no effect is taken
  /// from each, since the device's clock rate drifts.
  double milliseconds(const Patch& settings, bool added) {
    draw(settings);
    std::vector<double> times;
    const auto end = std::chrono::steady_clock::now() + std::chrono::duration<double>(seconds_);
    while (times.size() < 3 || std::chrono::steady_clock::now() < end) {
      const double plain = added ? draw({}) : 0;
      times.push_back(draw(settings) - plain);
    }
    std::ranges::sort(times);
    return times[times.size() / 2];
  }

  std::size_t steps() const { return steps_; }
  std::string device() const { return stage_.scene().device(); }

 private:
  double draw(const Patch& settings) {
    stage_.pose();
    stage_.scene().commit({.time = static_cast<double>(++steps_) / 60});
    stage_.scene().capture(camera_, {.settings = settings});
    double sum = 0;
    for (const PassStatus& pass : stage_.scene().status().passes) {
      if (pass.name != "update" && pass.name != "read back") sum += pass.milliseconds;
    }
    return sum;
  }

  Stage stage_;
  double seconds_;
  Camera camera_;
  std::size_t steps_ = 0;
};

}  // namespace

Result measure_effects(const Options& options) {
  EffectTimer timer(options);
  Result result{.device = timer.device()};
  const auto add = [&](const std::string& name, const Patch& settings, bool added) {
    result.figures.emplace_back(name + "_ms", timer.milliseconds(settings, added));
  };
  add("no_effect", {}, false);
  Patch per_pixel;
  add("fxaa", {{"fxaa.enabled", true}}, true);
  for (const Effect& effect : all_effects()) {
    const std::string group = effect.group;
    if (group == "debug") continue;
    add(group, {{group + ".enabled", true}}, true);
    if ((effect.traits & Effect::kFinishes) != 0 &&
        (effect.passes == nullptr || group == "color_grade")) {
      per_pixel[group + ".enabled"] = true;
    }
  }
  add("all_per_pixel", per_pixel, true);
  for (const char* preset : {"high", "ultra"}) add(preset, {{"preset", preset}}, false);
  result.times.count = timer.steps();
  return result;
}

}  // namespace oriel::bench
