#pragma once

#include <cstdint>
#include <optional>

#include "server/access.hpp"
#include "server/client.hpp"
#include "server/replicas/follower.hpp"

namespace oriel::server {

/// One packet, decoded.
struct Request {
  /// For any thread, since a large mesh takes long to check and hash.
  static Request decode(const Bytes& packet);

  /// If the packet is bad, this is the `Failure` to answer with.
  Message message;
  bool refused = false;
  std::size_t bytes = 0;
};

/// The protocol of one connection, with no socket in it. For the network thread only.
class Session {
 public:
  Session(Daemon& daemon, Link& link) : daemon_(daemon), link_(link), outlet_(daemon, link) {}

  /// Whatever is wrong with the request is answered. False if the connection must then end, as it
  /// does after any error before the login.
  bool handle(Request request);

  bool logged_in() const { return client_ || follower_; }
  /// Nothing more is to be read until it has been resumed.
  bool is_backed_up() {
    return client_ && (client_->waits_for_disk() || client_->waits_for_source());
  }
  /// What bounds its packets; none while they must be as small as the handshake's.
  std::optional<Limit> packet_limit() const { return packet_limit_; }

  /// To be called when bytes have left, and at the time given to `Link::set_timer`.
  void resume();

 private:
  void shake_hands(const Message& message);
  void log_in(std::uint64_t request, const Login& login);

  Daemon& daemon_;
  Link& link_;
  Outlet outlet_;
  std::optional<Limit> packet_limit_;
  std::optional<Handshake> handshake_;
  Clock::time_point challenged_at_;
  /// It is one of these, once it has logged in.
  std::optional<Client> client_;
  std::optional<Follower> follower_;
};

}  // namespace oriel::server
