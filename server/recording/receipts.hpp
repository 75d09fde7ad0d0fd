#pragma once

#include <deque>
#include <memory>

#include "server/outlet.hpp"

namespace oriel::server {

/// Tells one producer which of its steps are on disk. For the network thread only.
class Receipts {
 public:
  explicit Receipts(Outlet& outlet) : outlet_(outlet) {}

  /// Its step of that number is the last that the recording was given.
  void on_step(const std::shared_ptr<SceneRecording>& recording, std::uint64_t number);
  /// Answers a `Flush`, once its steps so far are on disk or never will be.
  void flush(std::uint64_t request);
  /// To be called when the recording has news.
  void update();

 private:
  /// Each waits for so many of the recording's steps to be saved.
  struct Waiting {
    std::uint64_t count;
    std::uint64_t number;
  };

  Outlet& outlet_;
  std::shared_ptr<SceneRecording> recording_;
  std::deque<Waiting> steps_;
  std::deque<Waiting> flushes_;
  std::optional<std::uint64_t> safe_;
  std::optional<Error> failure_;
};

}  // namespace oriel::server
