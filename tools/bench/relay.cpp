#include "tools/bench/relay.hpp"

#include <fmt/format.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <chrono>
#include <deque>
#include <vector>

namespace oriel::bench {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

constexpr std::size_t kPacketBytes = 1448;

int checked(int result) {
  if (result < 0) throw fmt::system_error(errno, "cannot set up the relay");
  return result;
}

FileDescriptor new_socket() {
  return FileDescriptor(checked(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)));
}

sockaddr_in loopback(std::uint16_t port) {
  return {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

/// One direction, until either side ends; that ends the other direction too.
void carry(int from, int to, double bits_per_second, Seconds delay) {
  const int on = 1;
  ::setsockopt(to, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  using Time = std::chrono::time_point<Clock, Seconds>;
  std::deque<std::pair<Time, std::vector<char>>> packets;
  Time link_free;
  for (bool open = true; open;) {
    const Seconds left =
        packets.empty() ? Seconds(1) : Seconds(packets.front().first - Clock::now());
    const double wait = std::clamp(left.count(), 0.0, 1.0);
    const timespec timeout{0, static_cast<long>(wait * 999'999'999)};  // NOLINT(google-runtime-int)
    pollfd readable{from, POLLIN, 0};
    if (::ppoll(&readable, 1, &timeout, nullptr) > 0) {
      std::vector<char> bytes(kPacketBytes);
      bytes.resize(std::max<ssize_t>(::read(from, bytes.data(), bytes.size()), 0));
      open = !bytes.empty();
      link_free = std::max<Time>(link_free, Clock::now()) +
                  Seconds(8 * static_cast<double>(bytes.size()) / bits_per_second);
      packets.emplace_back(link_free + delay, std::move(bytes));
    }
    for (; open && !packets.empty() && packets.front().first <= Clock::now(); packets.pop_front()) {
      const std::vector<char>& bytes = packets.front().second;
      open = ::send(to, bytes.data(), bytes.size(), MSG_NOSIGNAL) == std::ssize(bytes);
    }
  }
  ::shutdown(to, SHUT_RDWR);
}

}  // namespace

Relay::Relay(const std::string& daemon, double bits_per_second, double round_trip_seconds)
    : address_(parse_address(daemon)), listener_(new_socket()), daemon_(new_socket()) {
  sockaddr_in place = loopback(address_.port);
  auto* general = reinterpret_cast<sockaddr*>(&place);
  socklen_t size = sizeof place;
  checked(::connect(daemon_.get(), general, size));
  place = loopback(0);
  checked(::bind(listener_.get(), general, size));
  checked(::listen(listener_.get(), 1));
  checked(::getsockname(listener_.get(), general, &size));
  address_.port = ntohs(place.sin_port);

  thread_ = std::jthread([this, bits_per_second, delay = Seconds(round_trip_seconds / 2)] {
    const FileDescriptor client(::accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC));
    if (!client) return;
    const std::jthread up(carry, client.get(), daemon_.get(), bits_per_second, delay);
    carry(daemon_.get(), client.get(), bits_per_second, delay);
  });
}

Relay::~Relay() {
  ::shutdown(listener_.get(), SHUT_RDWR);
  ::shutdown(daemon_.get(), SHUT_RDWR);
}

}  // namespace oriel::bench
