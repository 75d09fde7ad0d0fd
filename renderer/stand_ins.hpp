#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>

#include "renderer/geometry/features.hpp"
#include "renderer/renderer.hpp"

namespace oriel {

/// A job as it is drawn, and the features that its shaders are built with.
struct Performance {
  RenderJob job;
  SceneFeatures features;
};

/// What live views show while an environment or shaders are being prepared: the newest poses and
/// camera, in the look of an earlier frame.
class StandIns {
 public:
  using Clock = std::chrono::steady_clock;

  void note_drawn(const RenderJob& job, const SceneFeatures& features);
  void forget(std::uint64_t scene);

  /// When a live view of the scene was last drawn, if one was.
  std::optional<Clock::time_point> last_drawn(std::uint64_t scene) const;

  /// The nearest thing to `wanted` that is `playable`, if there is one.
  std::optional<Performance> find(Performance wanted,
                                  const std::function<bool(const Performance&)>& playable) const;

  /// Notes the environment that the view lacks. True if it still lacked another: one that changes
  /// faster than it is filtered would never show, so the view had better wait for it.
  bool is_outrun(const RenderJob& job);

 private:
  struct Look {
    std::uint64_t scene = 0;
    Clock::time_point drawn;
    Settings settings;
    SceneFeatures features;
    bool has_lights = false;
    std::weak_ptr<const TextureData> awaited_environment;
  };

  /// The view's own or, for a new view, the latest of its scene; or null.
  const Look* look_for(std::uint64_t scene, std::uint64_t view) const;

  /// By view.
  std::map<std::uint64_t, Look> looks_;
};

}  // namespace oriel
