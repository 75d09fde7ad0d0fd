#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

namespace oriel::server {

/// The last few samples of a measurement. A quantile of them ignores one that went wrong.
template <std::size_t Capacity>
class Recent {
 public:
  void add(double sample) { samples_[count_++ % Capacity] = sample; }
  void clear() { count_ = 0; }
  std::size_t size() const { return std::min(count_, Capacity); }

  /// The sample that has about this fraction of the others below it. There must be one.
  double quantile(double fraction) const {
    std::array<double, Capacity> sorted = samples_;
    const auto rank =
        std::min(static_cast<std::size_t>(fraction * static_cast<double>(size())), size() - 1);
    std::nth_element(sorted.begin(), sorted.begin() + rank, sorted.begin() + size());
    return sorted[rank];
  }
  double median() const { return quantile(0.5); }

 private:
  std::array<double, Capacity> samples_{};
  std::size_t count_ = 0;
};

}  // namespace oriel::server
