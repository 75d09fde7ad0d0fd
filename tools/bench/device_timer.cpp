#include "tools/bench/device_timer.hpp"

#include <algorithm>
#include <limits>

namespace oriel::bench {
namespace {

/// Commits a step and waits for its picture.
class Drawer {
 public:
  Drawer(const Client& scene, const Camera& camera, const TimedPicture& picture)
      : scene_(scene), camera_(camera), options_{.settings = picture.settings} {
    if (picture.live) view_ = scene.view(camera, {.picture = options_});
  }

  void draw(std::size_t number) const {
    const std::uint64_t step = scene_.commit({.time = static_cast<double>(number) / 60});
    if (!view_) {
      scene_.capture(camera_, options_);
      return;
    }
    std::optional<Frame> frame = view_->next();
    while (frame && frame->step < step) frame = view_->next();
  }

 private:
  const Client& scene_;
  const Camera& camera_;
  CaptureOptions options_;
  std::optional<View> view_;
};

struct Timing {
  double milliseconds = 0;
  std::vector<PassStatus> passes;
};

/// Means, since a view may run some passes in only a few of its frames.
Timing time_frames(const Client& scene, double seconds, const std::function<void()>& step) {
  // A view's first frame is unlike the others.
  step();
  Timing timing;
  const Times times = time_steps(seconds, [&] {
    step();
    for (const PassStatus& pass : scene.status().passes) {
      auto sum = std::ranges::find(timing.passes, pass.name, &PassStatus::name);
      if (sum == timing.passes.end()) sum = timing.passes.insert(sum, {pass.name, 0});
      sum->milliseconds += pass.milliseconds;
    }
  });
  for (auto& [name, milliseconds] : timing.passes) {
    milliseconds /= static_cast<double>(times.count);
    if (name != "update" && name != "read back") timing.milliseconds += milliseconds;
  }
  return timing;
}

}  // namespace

Result time_on_device(const Client& scene, const Camera& camera,
                      const std::function<void(std::size_t)>& pose,
                      std::span<const TimedPicture> pictures, double seconds) {
  Result result{.device = scene.device()};
  const auto step = [&](const Drawer& drawer) {
    pose(++result.times.count);
    drawer.draw(result.times.count);
  };
  // A GPU that has idled, as it does while shaders compile, runs at a fraction of its clock rate
  // until it has worked for some seconds. So all compiling comes first, and then that work.
  for (const TimedPicture& picture : pictures) {
    step({scene, camera, {.settings = picture.settings}});
    const Drawer drawer(scene, camera, picture);
    for (int frame = 0; frame < 2 && picture.live; ++frame) step(drawer);
  }
  if (!scene.software()) {
    const Drawer drawer(scene, camera, {.settings = pictures.back().settings});
    time_steps(seconds, [&] { step(drawer); });
  }

  for (const TimedPicture& picture : pictures) {
    result.figures.emplace_back(picture.name + "_ms", std::numeric_limits<double>::max());
  }
  // The rate may still sag for a second, so each picture gets the best of a few turns.
  const int turns = scene.software() ? 1 : 3;
  for (int turn = 0; turn < turns; ++turn) {
    for (std::size_t i = 0; i < pictures.size(); ++i) {
      const Drawer drawer(scene, camera, pictures[i]);
      const Timing timing = time_frames(
          scene, seconds / turns / static_cast<double>(pictures.size()), [&] { step(drawer); });
      if (timing.milliseconds >= result.figures[i].second) continue;
      result.figures[i].second = timing.milliseconds;
      if (i + 1 == pictures.size()) result.passes = timing.passes;
    }
  }
  return result;
}

}  // namespace oriel::bench
