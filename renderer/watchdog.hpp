#pragma once

#include <chrono>
#include <list>
#include <mutex>
#include <optional>

namespace oriel {

/// Tells any thread for how long others have been in work that nothing can interrupt.
class Watchdog {
 public:
  using Clock = std::chrono::steady_clock;

  /// One piece of such work, for as long as it lives. The watchdog may be null.
  class Shift {
   public:
    explicit Shift(Watchdog* watchdog) : watchdog_(watchdog) {
      if (watchdog_ == nullptr) return;
      const std::lock_guard lock(watchdog_->mutex_);
      start_ = watchdog_->starts_.insert(watchdog_->starts_.end(), Clock::now());
    }
    ~Shift() {
      if (watchdog_ == nullptr) return;
      const std::lock_guard lock(watchdog_->mutex_);
      watchdog_->starts_.erase(start_);
    }
    Shift(const Shift&) = delete;
    Shift& operator=(const Shift&) = delete;

   private:
    Watchdog* watchdog_;
    std::list<Clock::time_point>::iterator start_;
  };

  /// The age of the oldest shift, if there is any.
  std::optional<Clock::duration> longest() const {
    const std::lock_guard lock(mutex_);
    return starts_.empty() ? std::nullopt : std::optional(Clock::now() - starts_.front());
  }

 private:
  mutable std::mutex mutex_;
  /// Oldest first.
  std::list<Clock::time_point> starts_;
};

}  // namespace oriel
