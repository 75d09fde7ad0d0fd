#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "server/clock.hpp"
#include "server/limits.hpp"

namespace oriel::server {

/// Seconds between frames that look smooth, for a view that sets no rate.
inline constexpr double kSmoothInterval = 1.0 / 60;

/// The frames that a view may have between the start of drawing and their acknowledgement: one
/// round trip's worth, since fewer would waste a distant link and more would only queue up and be
/// stale. `stages` is how many others are drawn, encoded or trickle through the link meanwhile.
inline std::uint32_t frames_in_flight(double round_trip, double interval, std::uint32_t stages) {
  return static_cast<std::uint32_t>(
      std::min<double>(1 + stages + std::floor(round_trip / interval), kMaxFramesInFlight));
}

/// Says when a stream's next frame may start. Intervals are in seconds.
class FramePacer {
 public:
  /// An `urgent` frame may borrow the turn after its own, so the mean rate is the same.
  Clock::time_point next_start(double interval, bool urgent) const {
    const Clock::duration turn = from_seconds(interval);
    return std::max(urgent ? last_turn_ : last_turn_ + turn, link_free_ - turn);
  }

  void on_started(Clock::time_point now, double interval) {
    // A timer that is a little late does not lower the rate.
    const Clock::duration turn = from_seconds(interval);
    last_turn_ = now - last_turn_ < turn + turn / 4 ? last_turn_ + turn : now;
  }

  /// A frame will take up the link for so long, and the next is not to queue behind it.
  void on_sent(Clock::time_point now, double link_seconds) {
    link_free_ = std::max(link_free_, now) + from_seconds(link_seconds);
  }

 private:
  /// Longer ago than any interval.
  static constexpr Clock::time_point kNever{Clock::duration::min() / 2};

  Clock::time_point last_turn_ = kNever;
  Clock::time_point link_free_ = kNever;
};

}  // namespace oriel::server
