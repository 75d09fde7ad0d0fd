#pragma once

#include "server/daemon.hpp"

namespace oriel::server {

/// Counts towards the daemon's limit of connections.
class ConnectionSeat {
 public:
  explicit ConnectionSeat(Daemon& daemon) : daemon_(daemon) { ++daemon_.counts.connections; }
  ~ConnectionSeat() { --daemon_.counts.connections; }
  ConnectionSeat(const ConnectionSeat&) = delete;
  ConnectionSeat& operator=(const ConnectionSeat&) = delete;

 protected:
  Daemon& daemon_;
};

}  // namespace oriel::server
