#pragma once

#include <functional>
#include <memory>

#include "protocol/address.hpp"
#include "protocol/messages.hpp"
#include "server/clock.hpp"

namespace boost::asio {
class io_context;
}

namespace oriel::server {

/// A replica's connection to its source, as a client. For the network thread only.
class SourceLink {
 public:
  /// Neither is called from within a method of the link, or after its end, which they may bring.
  struct Events {
    /// The first is the `Welcome`. What this throws ends the connection.
    std::function<void(Message)> on_message;
    std::function<void(const Error&)> on_lost;
  };

  /// Connects and logs in, in the background.
  SourceLink(boost::asio::io_context& io, const Address& address, Login login,
             Clock::duration dead_peer_time, Events events);
  ~SourceLink();
  SourceLink(const SourceLink&) = delete;
  SourceLink& operator=(const SourceLink&) = delete;

  /// It waits for the login if need be. The owner bounds what is unsent, by counting answers.
  void send(const Message& message);
  /// Since a byte last came, or since the start.
  Clock::duration silence() const;

 private:
  class Socket;
  const std::shared_ptr<Socket> socket_;
};

}  // namespace oriel::server
