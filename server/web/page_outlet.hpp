#pragma once

#include <optional>

#include "server/limits.hpp"
#include "server/web/plot_feed.hpp"
#include "server/web/room.hpp"
#include "server/web/web_socket.hpp"

namespace oriel::server::web {

/// Inside a catch block: the exception as the failure of a page's request.
Failure current_failure();

/// All that goes out to one page. For the network thread only.
class PageOutlet {
 public:
  explicit PageOutlet(WebSocket& socket) : socket_(socket) {}

  /// `keys` is an object. Nothing is sent if the request has no number.
  void result(std::uint64_t request, Json keys);
  void error(std::uint64_t request, const Failure& failure);
  void text(const Json& message);
  void binary(const Json& header, Bytes payload, Budget::Charge pixels);
  bool keeps_up() const { return replies_.admits(0); }

  void set_plots(bool enabled);
  /// There may be new events.
  void wake();
  /// Sends what has changed, if it is time and the events before have left.
  void send_events(Room& room, const Steering& steering);

 private:
  void send_text(Bytes text, Budget& budget);

  WebSocket& socket_;
  Budget replies_{kMaxUnsentReplyBytes};
  /// Admits nothing while any event is unsent, so that a slow page gets the newest state only.
  Budget events_{0};
  Room::Events told_;
  std::optional<PlotFeed> plots_;
  bool woken_ = false;
  Clock::time_point next_events_;
};

}  // namespace oriel::server::web
