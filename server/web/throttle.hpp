#pragma once

#include <algorithm>
#include <chrono>

#include "server/clock.hpp"

namespace oriel::server::web {

/// Keeps one page's work to a quarter of a thread's time. Bursts pass, so only a flood ever waits.
class Throttle {
 public:
  /// When the next piece of work may start.
  Clock::time_point ready() const { return ready_; }

  /// Counts the work that began at `start` and has just ended.
  void spend_since(Clock::time_point start) {
    using namespace std::chrono_literals;
    constexpr Clock::duration kBurst = 2s;
    // What reading and waking cost, which the caller does not see.
    constexpr Clock::duration kOverhead = 10us;
    const Clock::time_point now = Clock::now();
    ready_ = std::max(ready_, now - kBurst) + 4 * (now - start + kOverhead);
  }

 private:
  Clock::time_point ready_;
};

}  // namespace oriel::server::web
