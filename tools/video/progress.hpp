#pragma once

#include <chrono>
#include <cstdint>

namespace oriel::video {

/// On stderr: a bar if that is a terminal, and otherwise a line every ten seconds.
class ProgressBar {
 public:
  explicit ProgressBar(std::uint64_t frames);
  /// Ends the bar's line, so that what follows has one of its own.
  ~ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  void add_frame();

 private:
  using Clock = std::chrono::steady_clock;

  const std::uint64_t frames_;
  const bool on_terminal_;
  std::uint64_t done_ = 0;
  /// The rate leaves out the first frame, which compiles the shaders.
  Clock::time_point first_done_;
  Clock::time_point shown_ = Clock::now();
};

}  // namespace oriel::video
