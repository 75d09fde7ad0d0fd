#pragma once

#include <poll.h>

#include <chrono>
#include <limits>

#include "client_cpp/options.hpp"

namespace oriel::inline client {

using Clock = std::chrono::steady_clock;

inline constexpr double kForever = std::numeric_limits<double>::infinity();
inline constexpr double kSliceSeconds = 0.05;

inline double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

inline void run_slice(const WaitHook& hook, const std::function<void()>& slice) {
  if (hook) {
    hook(slice);
  } else {
    slice();
  }
}

/// Waits, interruptibly, for `poll` events. False if `seconds` pass first.
inline bool wait_for_events(int descriptor, short events, double seconds, const WaitHook& hook) {
  const auto start = Clock::now();
  bool ready = false;
  do {
    run_slice(hook, [&] {
      pollfd request{descriptor, events, 0};
      ready = poll(&request, 1, static_cast<int>(kSliceSeconds * 1000)) > 0;
    });
  } while (!ready && seconds_since(start) < seconds);
  return ready;
}

}  // namespace oriel::inline client
