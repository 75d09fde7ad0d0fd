#pragma once

#include <cstdint>
#include <vector>

#include "server/clock.hpp"

namespace oriel::server {

class Stream;

/// All of a daemon's streams. For the network thread only.
class StreamDirectory {
 public:
  /// Gives the stream's `RenderJob::view`.
  std::uint64_t add(Stream& stream);
  void remove(Stream& stream);
  const std::vector<Stream*>& all() const { return streams_; }

  void update_all();

  /// The streams that have lately begun a frame; at least 1.
  int busy(Clock::time_point now);
  /// So many are busy that cores and the device are better spent on frames than on latency. It lags
  /// behind `busy`, since a change costs key frames.
  bool crowded() const { return crowded_; }

 private:
  std::vector<Stream*> streams_;
  std::uint64_t last_number_ = 0;
  int busy_ = 1;
  bool crowded_ = false;
  Clock::time_point counted_;
};

}  // namespace oriel::server
