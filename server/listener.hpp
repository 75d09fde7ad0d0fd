#pragma once

#include <memory>

#include "protocol/address.hpp"
#include "server/connection.hpp"

namespace oriel::server {

struct Listening {
  /// To hand out, and for clients on this machine. Neither has a token.
  Address address;
  Address local_address;
  /// The port is open while this lives, which must end before `io` and not while it runs.
  std::shared_ptr<void> port;
};

/// Sets the daemon's gate, and starts a connection for each who comes. Throws `Error`.
Listening start_listening(boost::asio::io_context& io, const ServeOptions& options, Daemon& daemon);

}  // namespace oriel::server
