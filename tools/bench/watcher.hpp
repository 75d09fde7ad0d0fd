#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <future>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "client_cpp/oriel.hpp"

namespace oriel::inline client {
class Connection;
}

namespace oriel::bench {

using Clock = std::chrono::steady_clock;

/// Calls a function on a thread of its own, at most so many times a second, until `stop`.
class Repeater {
 public:
  Repeater(double rate, std::function<void()> work);
  ~Repeater() { stopping_ = true; }
  Repeater(const Repeater&) = delete;
  Repeater& operator=(const Repeater&) = delete;

  /// Throws what the function threw.
  void stop();
  void raise_if_failed() const;

 private:
  std::atomic<bool> stopping_ = false;
  std::shared_future<void> done_;
};

/// A viewer with a connection of its own, which takes frames as fast as they come.
class Watcher {
 public:
  struct Seen {
    Clock::time_point decoded;
    StreamInfo stream;
    std::uint64_t bytes = 0;
    std::uint32_t height = 0;
  };

  /// One that does not decode stands for a viewer on another machine. It only acknowledges its
  /// frames, cannot `look`, and has no `last_frame`.
  Watcher(const std::string& address, const Camera& camera, const ViewOptions& options,
          bool decodes = true);
  ~Watcher();

  /// Changes the camera, and notes when.
  void look(const Camera& camera);

  /// The frames that were decoded since then. Throws if the view has failed.
  std::vector<Seen> frames(Clock::time_point since = {}) const;
  /// For each `look` since then, in order, the milliseconds until the first frame that showed it or
  /// a later one was decoded.
  std::vector<double> latencies(Clock::time_point since) const;
  /// Waits for a frame that shows the last `look`.
  void catch_up() const;
  Frame last_frame() const;

 private:
  void take();
  void acknowledge();

  /// Either the first two or the third.
  const std::optional<Client> client_;
  const std::optional<View> view_;
  const std::unique_ptr<Connection> bare_;
  mutable std::mutex mutex_;
  std::vector<Seen> seen_;
  Frame last_;
  /// The time of input 1, 2 and so on.
  std::vector<Clock::time_point> inputs_;
  Repeater reader_{1e6, [this] { bare_ ? acknowledge() : take(); }};
};

}  // namespace oriel::bench
