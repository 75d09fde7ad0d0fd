#pragma once

#include <algorithm>
#include <deque>

#include "protocol/steering.hpp"

namespace oriel {

/// The newest `kMaxSamples` of a series. Samples are numbered from its start, so a reader that
/// keeps a number knows what is new, and how much it has missed.
class SampleLog {
 public:
  std::uint64_t begin() const { return end_ - samples_.size(); }
  std::uint64_t end() const { return end_; }
  /// Null if it holds none.
  const Sample* last() const { return samples_.empty() ? nullptr : &samples_.back(); }

  void add(const Sample& sample) {
    if (samples_.size() == kMaxSamples) samples_.pop_front();
    samples_.push_back(sample);
    ++end_;
  }

  /// Forgets all, and gives the next sample that number.
  void restart(std::uint64_t number) {
    samples_.clear();
    end_ = number;
  }

  /// At most `limit` samples from the number `from` on, or from the oldest if that is gone.
  Series read(std::uint64_t from, std::size_t limit) const {
    const std::uint64_t first = std::clamp(from, begin(), end_);
    const auto start = samples_.begin() + static_cast<std::ptrdiff_t>(first - begin());
    const auto count = static_cast<std::ptrdiff_t>(std::min<std::uint64_t>(limit, end_ - first));
    return {.first = first, .samples = {start, start + count}};
  }

 private:
  std::deque<Sample> samples_;
  std::uint64_t end_ = 0;
};

}  // namespace oriel
