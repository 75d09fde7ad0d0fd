#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>

#include "server/frame_pacer.hpp"
#include "server/outlet.hpp"

namespace oriel::server {

/// One connection's live views. Each has at most one frame being made, which shows whatever is
/// newest when the device gets to it. For the network thread only.
class Views {
 public:
  /// Gives the scene as it is now, with no picture.
  using Newest = std::function<Subject()>;

  Views(Daemon& daemon, Link& link, Outlet& outlet, Clock::duration round_trip, Newest newest);
  ~Views();
  Views(const Views&) = delete;
  Views& operator=(const Views&) = delete;

  /// Throws, and changes nothing, if the request is bad.
  void set(SetView request);
  void close(std::uint32_t number);
  /// One for a view that has been closed is ignored, since the two may cross.
  void acknowledge(const FrameAck& ack);
  /// The client has sent a `Ping` back.
  void on_ping() {}
  /// The view's decoder has lost its place. Throws if the view is not open.
  void request_key(std::uint32_t /*number*/) {}

  /// Starts a frame for each view that has something new to show and may show it.
  void update();

  std::size_t size() const { return views_.size(); }

 private:
  struct View {
    std::shared_ptr<const Picture> picture;
    FramePacer pacer;
    /// Of the last frame, or failure. A step changes the count, and `set` the picture.
    std::shared_ptr<const Picture> shown_picture;
    std::optional<std::uint64_t> shown_steps;
    std::uint64_t dropped = 0;
    /// A failure is reported once, however many steps it lasts.
    std::string last_failure;
    /// The frame being made, its number among all of this connection's, and its memory.
    std::shared_ptr<Shot> shot;
    std::uint64_t shot_number = 0;
    Budget::Charge charge;
  };

  void update(std::uint32_t number, View& view);
  void finish(std::uint32_t number, std::uint64_t shot_number, Outcome& outcome);
  void report_failure(std::uint32_t number, View& view, const Error& error);
  void send(std::uint32_t number, View& view, Outcome& outcome);

  Daemon& daemon_;
  Link& link_;
  Outlet& outlet_;
  const Clock::duration round_trip_;
  const Newest newest_;
  std::map<std::uint32_t, View> views_;
  std::uint64_t last_shot_number_ = 0;
};

}  // namespace oriel::server
