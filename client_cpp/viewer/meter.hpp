#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "client_cpp/frame.hpp"
#include "client_cpp/link/waiting.hpp"
#include "client_cpp/viewer/cards.hpp"

namespace oriel::viewer {

/// Frame statistics, as means over short periods so that they can be read.
class Meter {
 public:
  /// The view was changed, and frames with this `stream.input` will show that.
  void count_input(std::uint64_t input) { inputs_[input] = Clock::now(); }
  void count_frame(const Frame& frame);

  /// Ends the period if it is over.
  const std::vector<Row>& rows(bool shares_memory);
  /// Seconds until `rows` will change; none once they say that nothing is being drawn.
  std::optional<double> due() const;

 private:
  std::map<std::uint64_t, Clock::time_point> inputs_;
  std::optional<double> latency_;
  /// Without its pixels.
  std::optional<Frame> last_;
  Clock::time_point start_;
  int frames_ = 0;
  std::uint64_t bytes_ = 0;
  bool idle_ = true;
  std::vector<Row> rows_;
};

}  // namespace oriel::viewer
