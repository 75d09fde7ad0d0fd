#pragma once

#include <poll.h>

#include <algorithm>
#include <chrono>
#include <limits>
#include <utility>

#include "client_cpp/options.hpp"

namespace oriel::inline client {

using Clock = std::chrono::steady_clock;

inline constexpr double kForever = std::numeric_limits<double>::infinity();
inline constexpr double kSliceSeconds = 0.05;

inline double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

/// How long a wait has lasted, for a caller that asks after each slice. A long gap means that this
/// process was stopped, by Ctrl-Z, a debugger or a scheduler, and so perhaps was what it waits for.
class WakingTime {
 public:
  double seconds() {
    constexpr double kLongestGap = 0.5;
    const Clock::time_point now = Clock::now();
    const std::chrono::duration<double> gap = now - std::exchange(asked_, now);
    return seconds_ += std::min(gap.count(), kLongestGap);
  }

 private:
  Clock::time_point asked_ = Clock::now();
  double seconds_ = 0;
};

inline void run_slice(const WaitHook& hook, const std::function<void()>& slice) {
  if (hook) {
    hook(slice);
  } else {
    slice();
  }
}

/// Waits, interruptibly, for `poll` events. False if `seconds` pass first.
inline bool wait_for_events(int descriptor, short events, double seconds, const WaitHook& hook) {
  WakingTime waited;
  bool ready = false;
  do {
    run_slice(hook, [&] {
      pollfd request{descriptor, events, 0};
      ready = poll(&request, 1, static_cast<int>(kSliceSeconds * 1000)) > 0;
    });
  } while (!ready && waited.seconds() < seconds);
  return ready;
}

}  // namespace oriel::inline client
