#pragma once

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <bit>
#include <chrono>

namespace oriel {

/// Sets up a connected socket: small messages leave at once, and it fails once the other machine
/// has answered nothing for about that long, whether or not bytes are under way. The buffers are
/// left to the kernel, since setting a size caps it far below what auto-tuning reaches.
inline void configure_tcp(int socket, std::chrono::duration<double> dead_peer_time) {
  const auto set = [socket](int level, int option, int value) {
    ::setsockopt(socket, level, option, &value, sizeof value);
  };
  set(IPPROTO_TCP, TCP_NODELAY, 1);

  // The timeout also ends a peer that only stops reading, as under a debugger. Within one machine
  // nobody can vanish, so that would be all that it did.
  const auto host_of = [socket](auto query) {
    sockaddr_in6 address{};
    socklen_t size = sizeof address;
    query(socket, reinterpret_cast<sockaddr*>(&address), &size);
    address.sin6_port = 0;  // which is also where IPv4 has it
    return std::bit_cast<std::array<char, sizeof address>>(address);
  };
  if (host_of(::getsockname) == host_of(::getpeername)) return;

  const int seconds = static_cast<int>(std::clamp(dead_peer_time.count(), 2.0, 86400.0));
  set(SOL_SOCKET, SO_KEEPALIVE, 1);
  set(IPPROTO_TCP, TCP_KEEPIDLE, std::max(seconds / 3, 1));
  set(IPPROTO_TCP, TCP_KEEPINTVL, std::max(seconds / 6, 1));
  set(IPPROTO_TCP, TCP_USER_TIMEOUT, 1000 * seconds);
}

}  // namespace oriel
