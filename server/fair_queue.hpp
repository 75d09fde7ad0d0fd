#pragma once

#include <cstddef>
#include <optional>
#include <unordered_map>
#include <vector>

#include "server/clock.hpp"

namespace oriel::server {

/// Shares a device among lanes by the time that each has had of it: start-time fair queueing. A
/// lane saves up no time while it has nothing to draw.
class FairQueue {
 public:
  using Lane = const void*;

  /// The lane has had work since then, which may be during the last slice; or it has no more.
  void arrive(Lane lane, Clock::time_point now);
  void leave(Lane lane);

  /// The lanes with work, the one that is owed most first.
  std::vector<Lane> order() const;

  /// Until when the device should rather stay idle than start that lane's slice. A view has nothing
  /// to draw between its frames, so it would otherwise get one frame for each slice of a heavy
  /// lane, however long. The wait counts as the time of the lane that it is for.
  std::optional<Clock::time_point> hold_before(Lane lane, Clock::time_point now);

  /// How many cameras its next slice should have at most, so that others do not wait long.
  /// `unknown` is for a lane that has not been timed yet.
  std::size_t fitting_cameras(Lane lane, std::size_t unknown, Clock::time_point now) const;

  /// Before each slice, and after it.
  void start(Lane lane);
  void charge(Lane lane, double seconds, std::size_t cameras, Clock::time_point now);

 private:
  /// Times are in seconds.
  struct Account {
    double used = 0;
    bool waiting = false;
    /// Of its last slice.
    double slice_seconds = 0;
    std::size_t cameras = 0;
    Clock::time_point served;
    /// How long after a slice it last came back.
    std::optional<double> absence;
    /// Breaks ties: first come, first served.
    Clock::time_point arrived;
  };

  void end_hold(Clock::time_point now);

  std::unordered_map<Lane, Account> accounts_;
  /// What the lane that was started last had used by then.
  double clock_ = 0;
  Lane held_for_ = nullptr;
  Clock::time_point held_since_;
  Clock::time_point held_until_;
  Clock::time_point pruned_;
};

}  // namespace oriel::server
