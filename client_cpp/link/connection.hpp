#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "client_cpp/link/process.hpp"
#include "client_cpp/link/shared_pixels.hpp"
#include "client_cpp/options.hpp"
#include "protocol/address.hpp"
#include "protocol/framing.hpp"
#include "protocol/messages.hpp"
#include "protocol/tls.hpp"

namespace oriel::inline client {

/// Messages over one TCP connection, under TLS if the address has a fingerprint. Only the
/// constructor waits. Use it from one thread at a time; once a call has thrown, it is of no more
/// use.
class Connection {
 public:
  /// Connects and logs in, or throws. The login's proof is filled in here.
  Connection(const Address& address, Login login, double timeout, const WaitHook& hook);

  const Welcome& welcome() const { return welcome_; }
  int descriptor() const { return socket_->get(); }

  /// These only queue.
  void send(const Message& message);
  void send_packet(Packet packet) { outbox_.push(std::move(packet)); }
  void send_urgent(Body body);
  /// Queues a `Release` for each frame that has been let go.
  void send_releases();

  std::size_t queued_bytes() const { return outbox_.size_bytes(); }
  bool has_output() const { return !outbox_.empty() || !writing_.empty(); }

  /// Writes about one chunk. False if the socket took less than that.
  bool write();
  /// Reads what has arrived, up to about one chunk.
  void read();
  /// The next message that has been read. Images in shared memory have their `bytes`.
  std::optional<Message> next();

  /// Makes every `poll` of the socket return.
  void shut_down() const;

  std::uint64_t bytes_sent() const { return bytes_sent_; }
  std::uint64_t bytes_received() const { return bytes_received_; }
  /// Goes up whenever the daemon's machine has received or sent a byte.
  std::uint64_t progress() const;

 private:
  template <class Answer>
  Answer exchange(Body body, double timeout, const WaitHook& hook);
  void await(short events, double timeout, const WaitHook& hook) const;
  /// These give 0 if they would have to wait.
  std::size_t send_some(std::span<iovec> parts);
  std::size_t receive_some(std::span<std::byte> space);

  std::unique_ptr<PrivateDescriptor> socket_;
  std::optional<TlsChannel> tls_;
  Welcome welcome_;
  Outbox outbox_;
  /// Taken from the outbox, and not yet written.
  std::vector<Bytes> writing_;
  PacketReader reader_;
  std::deque<Bytes> packets_;
  /// Why reading ended. It is thrown once the packets before it have been taken.
  std::optional<Error> read_error_;
  SharedPixels shared_;
  std::uint64_t bytes_sent_ = 0;
  std::uint64_t bytes_received_ = 0;
};

}  // namespace oriel::inline client
