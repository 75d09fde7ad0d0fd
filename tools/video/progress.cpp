#include "tools/video/progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

namespace oriel::video {

ProgressBar::ProgressBar(std::uint64_t frames)
    : frames_(frames), on_terminal_(isatty(STDERR_FILENO) != 0) {}

ProgressBar::~ProgressBar() {
  if (on_terminal_ && done_ > 0) std::fputs("\n", stderr);
}

void ProgressBar::add_frame() {
  using namespace std::chrono_literals;
  const Clock::time_point now = Clock::now();
  if (++done_ == 1) first_done_ = now;
  const bool due =
      on_terminal_ ? done_ == 1 || done_ == frames_ || now - shown_ > 100ms : now - shown_ > 10s;
  if (!due) return;
  shown_ = now;

  std::string text = fmt::format("{}/{} frames", done_, frames_);
  if (done_ > 1) {
    const double rate =
        static_cast<double>(done_ - 1) / std::chrono::duration<double>(now - first_done_).count();
    const auto left = static_cast<std::uint64_t>(static_cast<double>(frames_ - done_) / rate);
    text += fmt::format(", {:.1f} a second, {}:{:02} left", rate, left / 60, left % 60);
  }
  constexpr std::uint64_t kWidth = 24;
  const std::string bar(kWidth * done_ / frames_, '#');
  text = on_terminal_ ? fmt::format("\r[{:<{}}] {}\x1b[K", bar, kWidth, text) : text + "\n";
  std::fputs(text.c_str(), stderr);
}

}  // namespace oriel::video
