#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

#include "server/outlet.hpp"

namespace oriel::server {

struct Audience;
class Viewer;

/// One connection's live views. Each watches a `Stream`, which it may share with others. For the
/// network thread only.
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
  /// One for a view that has been closed is ignored, since the two may cross.
  void acknowledge(const FrameAck& ack);
  /// The client has sent a `Ping` back.
  void on_ping();

  // These three throw if the view is not open.
  void close(std::uint32_t number);
  /// Its decoder has lost its place: another frame comes, which needs none before it.
  void request_key(std::uint32_t number);
  /// As it was asked for, but with the camera that has framed the scene.
  std::shared_ptr<const Picture> picture(std::uint32_t number) const;

  /// `Newest` may give another scene than it did.
  void reseat();
  /// Starts a frame for each view that has something new to show and may show it.
  void update();
  /// The earliest time, perhaps long past, at which one would begin to draw a new step. None if
  /// each is busy or waits for its client.
  std::optional<Clock::time_point> next_due() const;

  std::size_t size() const;

 private:
  Viewer& viewer(std::uint32_t number) const;

  const std::unique_ptr<Audience> audience_;
};

}  // namespace oriel::server
