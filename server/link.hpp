#pragma once

#include "protocol/messages.hpp"
#include "server/budget.hpp"
#include "server/clock.hpp"

namespace oriel::server {

/// What a client needs of its transport, which puts messages into its own form.
class Link {
 public:
  /// Messages arrive in the order given. Frames come with the charge for their `pixels`, which is
  /// kept until they have left. Any other message counts as an unread answer until then.
  virtual void send(Message message, Budget::Charge pixels) = 0;
  /// The peer reads its answers, so it may be asked for more questions.
  virtual bool keeps_up() const = 0;
  /// Asks for one call of `Client::resume`, at this time or before.
  virtual void set_timer(Clock::time_point time) = 0;
  /// Ends the connection, later. Only a producer or a replica is ever treated so.
  virtual void hang_up() {}

 protected:
  ~Link() = default;
};

}  // namespace oriel::server
