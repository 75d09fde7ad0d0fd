#pragma once

#include <chrono>
#include <deque>
#include <map>

#include "renderer/frame.hpp"
#include "renderer/gl/context.hpp"
#include "renderer/stand_ins.hpp"
#include "renderer/understudy.hpp"

namespace oriel {

/// One GL context and all that is in it. Versions hold everything that a picture depends on, so a
/// new one can take its place at any time. The methods are those of `Renderer`.
class DeviceState {
 public:
  DeviceState(const RendererOptions& options, Understudy& understudy);

  const gl::Context& context() const { return context_; }
  const GlassStatus& glass_status() const { return passes_.glass_status(); }

  bool prepare(const RenderJob& job);
  bool submit(const RenderJob& asked);
  bool ready() const;
  RenderResult collect();
  /// Draws a job that has no ticket and waits for it, out of turn.
  RenderResult draw_now(const RenderJob& job);
  void forget(std::uint64_t scene);

 private:
  using Clock = std::chrono::steady_clock;

  /// A job on its way through the device.
  struct Flight {
    RenderResult result;
    gl::PassTimer timer;
    double update_milliseconds;
    gl::Fence fence;
  };

  /// The stand-in that `prepare` chose for the next `submit`.
  struct Booking {
    VersionPtr in_place_of;
    Performance performance;
    /// The next frame can already show more.
    bool more_is_ready;
  };

  DeviceScene& scene_of(const RenderJob& job);
  /// Starts preparing the job's resources, all side by side, in a new round of the intake.
  DeviceScene::Lack request(const RenderJob& job, bool rationed);
  bool has_environment(const RenderJob& job);
  DeviceScene& update(const RenderJob& job);
  /// For a job whose other resources are ready.
  bool has_trees(const RenderJob& job);
  /// Whether somebody would notice a pause: another scene is being drawn, or this one is watched.
  bool has_company(const RenderJob& job) const;
  void note_drawn(const RenderJob& job, const SceneFeatures& features);
  /// `prepare`, for a job that must not hold up others.
  bool prepare_in_company(const RenderJob& job);
  /// Resources die with the versions that hold them, on any thread, so they are looked for.
  void sweep();

  gl::Context context_;
  const bool compute_passes_;
  const std::function<void()> on_prepared_;
  Understudy& understudy_;
  Resources resources_;
  std::map<std::uint64_t, DeviceScene> scenes_;
  FramePasses passes_;
  std::deque<std::unique_ptr<Flight>> flights_;
  gl::PassTimer spare_timer_;
  StandIns stand_ins_;
  std::optional<Booking> booked_;
  Clock::time_point last_sweep_;
  /// The scene that was drawn last, when that was, and when another was.
  std::uint64_t last_scene_ = 0;
  Clock::time_point drawn_last_ = Clock::time_point::min();
  Clock::time_point drawn_other_ = drawn_last_;
};

}  // namespace oriel
