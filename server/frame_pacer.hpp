#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <optional>

#include "server/clock.hpp"
#include "server/limits.hpp"

namespace oriel::server {

/// Says when a view may start its next frame. It keeps one round trip's worth of frames in flight:
/// fewer would waste a distant link, and more would only queue up and be stale.
class FramePacer {
 public:
  /// `max_fps` is 0 for no limit.
  void configure(Clock::duration round_trip, double max_fps) {
    using Seconds = std::chrono::duration<double>;
    constexpr double kSmoothFps = 60;
    constexpr double kLongestSeconds = 1e6;
    const double trip = Seconds(round_trip).count();
    const double frames = trip * (max_fps > 0 ? max_fps : kSmoothFps);
    window_ = 1 + static_cast<std::uint32_t>(std::min<double>(frames, kMaxFramesInFlight - 1));
    // Spread over the round trip, a window's frames do not come in one burst.
    const double spread = window_ > 1 ? trip / window_ : 0;
    const double limit = max_fps > 0 ? std::min(1 / max_fps, kLongestSeconds) : 0;
    interval_ = std::chrono::duration_cast<Clock::duration>(Seconds(std::max(spread, limit)));
  }

  /// None until the client has acknowledged more.
  std::optional<Clock::time_point> next_start() const {
    if (sent_ - acknowledged_ >= window_) return std::nullopt;
    return last_start_ ? *last_start_ + interval_ : Clock::time_point{};
  }

  void on_started(Clock::time_point now) { last_start_ = now; }
  /// Gives the frame's sequence number.
  std::uint64_t on_sent() { return ++sent_; }
  void on_acknowledged(std::uint64_t sequence) {
    acknowledged_ = std::clamp(sequence, acknowledged_, sent_);
  }

 private:
  std::uint32_t window_ = 1;
  Clock::duration interval_{};
  std::optional<Clock::time_point> last_start_;
  std::uint64_t sent_ = 0;
  std::uint64_t acknowledged_ = 0;
};

}  // namespace oriel::server
