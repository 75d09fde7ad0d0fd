#include "server/streams/link_estimate.hpp"

#include <algorithm>
#include <utility>

namespace oriel::server {
namespace {

constexpr std::chrono::milliseconds kPingInterval{250};

// Bits a second.
constexpr double kFirstCapacity = 8e6;
constexpr double kLeastCapacity = 5e4;
constexpr double kMostCapacity = 2e9;

/// A frame that should pass in less time shows mostly jitter, unless it is later than the second.
constexpr double kTellingSeconds = 0.008;
constexpr double kStalledSeconds = 0.06;
/// So large a frame shows the link whenever it takes that long, or a fast link could narrow unseen.
constexpr double kTellingBits = 5e5;
/// More is taken for a queue, which must not become part of the round trip.
constexpr double kMostJitter = 0.03;

struct Passage {
  double bits = 0;
  double seconds = 0;
  double rate = 0;
};

/// Of frames through the narrowest part of a link, which was busy with others until `free`.
Passage passage(std::span<const SentFrame> frames, double round_trip, Clock::time_point free,
                Clock::time_point end) {
  // The link may have been idle between the frames, so each tail of them gives a lower bound.
  Passage all;
  // NOLINTNEXTLINE(modernize-loop-convert): clang cannot parse all of GCC 12's views.
  for (auto frame = frames.rbegin(); frame != frames.rend(); ++frame) {
    const Clock::time_point start = std::max(frame->time + from_seconds(round_trip), free);
    all.bits += 8 * static_cast<double>(frame->bytes);
    all.seconds = std::max(to_seconds(end - start), 1e-5);
    all.rate = std::max(all.rate, all.bits / all.seconds);
  }
  return all;
}

}  // namespace

LinkEstimate::LinkEstimate(Clock::duration round_trip) : capacity_(kFirstCapacity) {
  round_trips_.add(to_seconds(round_trip));
  rates_.add(capacity_);
}

bool LinkEstimate::take_ping(Clock::time_point now) {
  if (ping_out_ || now < pinged_ + kPingInterval) return false;
  pinged_ = now;
  return ping_out_ = true;
}

void LinkEstimate::on_ping_returned(Clock::time_point now) {
  if (std::exchange(ping_out_, false)) round_trips_.add(to_seconds(now - pinged_));
}

void LinkEstimate::on_delivered(std::span<const SentFrame> frames, Clock::time_point time) {
  if (frames.empty()) return;
  // Jitter may have delayed them or not. The estimate moves only if it is wrong either way.
  const double usual_trip = std::min(round_trips_.median(), round_trip() + kMostJitter);
  const Passage slowest = passage(frames, round_trip(), delivered_, time);
  const Passage fastest = passage(frames, usual_trip, delivered_, time);
  delivered_ = std::max(delivered_, time);
  const bool late = to_seconds(time - frames.back().time) - usual_trip > kStalledSeconds;
  const bool slow = fastest.bits >= kTellingBits && fastest.seconds >= kTellingSeconds;
  const bool telling = late || slow || fastest.bits / capacity_ >= kTellingSeconds;
  double rate = std::max(slowest.rate, telling ? std::min(fastest.rate, capacity_) : capacity_);
  rate = std::clamp(rate, kLeastCapacity, std::min(3 * capacity_, kMostCapacity));

  // One stall is a lost packet. Two in a row are another link, of which older samples say nothing.
  const bool stalled = fastest.seconds > kStalledSeconds && rate < capacity_ / 2;
  if (stalled && stalled_rate_) {
    rates_.clear();
    rates_.add(*stalled_rate_);
  }
  stalled_rate_ = stalled ? std::optional(rate) : std::nullopt;
  rates_.add(rate);
  capacity_ = rates_.median();
}

}  // namespace oriel::server
