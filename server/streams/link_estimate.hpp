#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "server/clock.hpp"
#include "server/streams/recent.hpp"

namespace oriel::server {

struct SentFrame {
  Clock::time_point time;
  std::uint64_t bytes = 0;
};

/// What one connection can carry, from delays alone. Pings give the round trip of the empty link.
/// What a frame takes beyond that is its time in the narrowest part, which gives the capacity
/// without ever filling a queue.
class LinkEstimate {
 public:
  explicit LinkEstimate(Clock::duration round_trip);

  /// True if a ping should go ahead of the frame that is about to be sent; it then counts as sent.
  bool take_ping(Clock::time_point now);
  void on_ping_returned(Clock::time_point now);

  /// The last of these frames, which are in order, could have been acknowledged at that time.
  void on_delivered(std::span<const SentFrame> frames, Clock::time_point time);

  /// In seconds.
  double round_trip() const { return round_trips_.quantile(0); }
  /// In bits a second.
  double capacity() const { return capacity_; }

 private:
  Recent<16> round_trips_;
  Clock::time_point pinged_;
  bool ping_out_ = false;

  double capacity_;
  Recent<12> rates_;
  /// The last sample, if it was far too slow.
  std::optional<double> stalled_rate_;
  Clock::time_point delivered_;
};

}  // namespace oriel::server
