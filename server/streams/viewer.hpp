#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "server/outlet.hpp"
#include "server/streams/link_estimate.hpp"

namespace oriel::server {

class Stream;
class Viewer;

/// What one connection's views share.
struct Audience {
  Daemon& daemon;
  Link& link;
  Outlet& outlet;
  /// Gives the scene as it is now, with no picture.
  std::function<Subject()> newest;
  LinkEstimate estimate;
  std::map<std::uint32_t, Viewer> viewers;
};

/// One view of one connection: what it has been sent, and what it has acknowledged. For the network
/// thread only.
class Viewer {
 public:
  /// Its place in a frame that is being made.
  struct Ticket {
    Viewer* viewer = nullptr;
    /// As this client knows them.
    std::uint64_t step = 0;
    std::uint64_t input = 0;
    Budget::Charge charge;
  };

  Viewer(Audience& audience, std::uint32_t number) : audience_(audience), number_(number) {}
  Viewer(const Viewer&) = delete;
  Viewer& operator=(const Viewer&) = delete;

  Audience& audience() const { return audience_; }
  bool has_seen_anything() const { return sequence_ > 0; }
  std::size_t unacknowledged() const { return unacknowledged_.size(); }
  /// Its share of the link, in bits a second.
  double capacity(Clock::time_point now) const;

  /// `frame` has its `stream` filled in, but for what differs between viewers.
  void send(Outcome frame, Ticket ticket, bool adaptive);
  /// A failure is reported once, however many steps it lasts.
  void fail(const Error& error, const Subject& subject);
  void forget_failure() { last_failure_.clear(); }
  void acknowledge(const FrameAck& ack);

  // These are its stream's to keep.
  std::shared_ptr<Stream> stream;
  std::uint64_t input = 0;
  /// The stream's revision that it has or is about to get; or 0.
  std::uint64_t revision = 0;
  /// Its decoder has had every frame since a key frame.
  bool in_sync = false;
  /// It fell behind a shared stream, and tries another no sooner, and then at growing intervals.
  Clock::time_point alone_until;
  Clock::duration solitude = std::chrono::seconds(4);

 private:
  void count_skipped(const Subject& subject);

  Audience& audience_;
  const std::uint32_t number_;
  std::uint64_t sequence_ = 0;
  /// Oldest first.
  std::vector<SentFrame> unacknowledged_;
  Clock::time_point sent_at_;
  std::optional<std::uint64_t> shown_steps_;
  std::uint64_t dropped_ = 0;
  std::string last_failure_;
};

}  // namespace oriel::server
