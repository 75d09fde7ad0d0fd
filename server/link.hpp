#pragma once

#include "protocol/framing.hpp"
#include "server/clock.hpp"

namespace oriel::server {

/// What a session needs of its transport.
class Link {
 public:
  /// Packets arrive in the order given.
  virtual void send(Packet packet) = 0;
  /// Asks for one call of `Session::resume`, at this time or before.
  virtual void set_timer(Clock::time_point time) = 0;

 protected:
  ~Link() = default;
};

}  // namespace oriel::server
