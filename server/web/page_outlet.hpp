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
  /// Those of `Room::Events`, and `timeline`.
  using Events = std::array<Bytes, 4>;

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
  /// Whether it is time for more, and those before have left. If so, `send_events` must follow.
  bool wants_events();
  /// Sends what has changed.
  void send_events(const Events& events, const std::map<std::string, Console>& consoles);

 private:
  void send_text(Bytes text, Budget& budget);

  WebSocket& socket_;
  Budget replies_{kMaxUnsentReplyBytes};
  /// Admits nothing while any event is unsent, so that a slow page gets the newest state only.
  Budget events_{0};
  Events told_;
  std::optional<PlotFeed> plots_;
  bool woken_ = false;
  Clock::time_point next_events_;
};

}  // namespace oriel::server::web
