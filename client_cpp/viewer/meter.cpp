#include "client_cpp/viewer/meter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace oriel::viewer {
namespace {

constexpr double kPeriodSeconds = 0.5;

}  // namespace

void Meter::count_frame(const Frame& frame) {
  if (const auto shown = inputs_.find(frame.stream.input); shown != inputs_.end()) {
    latency_ = seconds_since(shown->second);
  }
  inputs_.erase(inputs_.begin(), inputs_.upper_bound(frame.stream.input));
  if (std::exchange(idle_, false)) start_ = Clock::now();
  ++frames_;
  bytes_ += frame.encoded_bytes;
  last_ = frame;
  last_->images = {};
}

const std::vector<Row>& Meter::rows(bool shares_memory) {
  if (idle_ || (due() > 0 && !rows_.empty())) return rows_;
  const double seconds = std::max(seconds_since(start_), kPeriodSeconds);
  const StreamInfo& stream = last_->stream;
  idle_ = frames_ == 0;
  rows_ = {
      {"Frame rate", idle_ ? "idle" : fmt::format("{:.0f} /s", frames_ / seconds)},
      {"Input to frame", latency_ ? fmt::format("{:.1f} ms", *latency_ * 1000) : "none yet"},
      {"Rendering", fmt::format("{:.1f} ms", stream.render_ms)},
      {"Size", fmt::format("{} × {}", last_->camera.width, last_->camera.height)},
  };
  if (shares_memory) {
    rows_.push_back({"Link", "shared memory"});
  } else {
    const double megabits = static_cast<double>(bytes_) * 8e-6;
    rows_.push_back({"Encoding", fmt::format("{:.1f} ms", stream.encode_ms)});
    rows_.push_back({"Link", fmt::format("{:.1f} Mbit/s", megabits / seconds)});
    rows_.push_back({"Round trip", fmt::format("{:.1f} ms", stream.round_trip_ms)});
  }
  rows_.push_back({"Step", fmt::format("{}, at {:.3f} s", last_->step, last_->time)});
  rows_.push_back({"Skipped steps", std::to_string(last_->dropped)});
  start_ = Clock::now();
  frames_ = 0;
  bytes_ = 0;
  return rows_;
}

std::optional<double> Meter::due() const {
  if (idle_) return {};
  return std::max(kPeriodSeconds - seconds_since(start_), 0.0);
}

}  // namespace oriel::viewer
