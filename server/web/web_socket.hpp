#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "protocol/error.hpp"
#include "server/budget.hpp"
#include "server/clock.hpp"

namespace oriel::server {
struct Daemon;
}

namespace oriel::server::web {

struct WebMessage {
  /// The whole of a text message, or the start of a binary one.
  Bytes head;
  Bytes payload;
  bool binary = false;
  /// Kept until the message has left.
  Budget::Charge charge;
};

/// What a page's session needs of its transport.
class WebSocket {
 public:
  /// Messages arrive in the order given.
  virtual void send(WebMessage message) = 0;
  /// Asks for one call of `Protocol::resume`, at this time or before.
  virtual void set_timer(Clock::time_point time) = 0;

 protected:
  ~WebSocket() = default;
};

/// What the transport needs of the session.
class Protocol {
 public:
  virtual ~Protocol() = default;

  /// Whatever is wrong with the message is answered. False if the connection must then end.
  virtual bool handle(std::string_view text) = 0;
  /// Tells the page why the connection is about to end.
  virtual void refuse(const Error& error) = 0;
  /// To be called when a message has left, and at the time given to `WebSocket::set_timer`.
  virtual void resume() = 0;

  virtual bool logged_in() const = 0;
  /// While this is false nothing is read. It is asked again after `resume`.
  virtual bool wants_requests() = 0;
};

/// docs/viewer-protocol.md
std::unique_ptr<Protocol> start_page(Daemon& daemon, WebSocket& socket);

}  // namespace oriel::server::web
