#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "protocol/buffer.hpp"

namespace oriel {

/// A connection's first byte. No HTTP request or TLS record starts with it.
inline constexpr std::byte kFirstByte{0x8F};

/// One encoded message, as a gather list: a header, a FlatBuffer, then bulk arrays.
struct Packet {
  std::vector<Bytes> parts;

  std::size_t size() const;
  /// Copies the parts into one block, as `PacketReader` would give it.
  Bytes joined() const;
};

/// Cuts a byte stream into packets. Read from the socket into `space()`, call `advance`, then
/// `next` until it gives nothing. Large packets are read straight into their pooled buffers.
class PacketReader {
 public:
  /// A larger packet is refused at its header. See "limits.hpp".
  explicit PacketReader(std::uint64_t limit) : limit_(limit) {}
  /// `advice` ends the error's reason.
  void set_limit(std::uint64_t limit, std::string advice = {}) {
    limit_ = limit;
    advice_ = std::move(advice);
  }

  /// Never empty once `next` has given nothing.
  std::span<std::byte> space();
  void advance(std::size_t bytes);

  /// Throws `malformed` or `limit_exceeded`, after which the stream cannot be read on.
  std::optional<Bytes> next();

  /// Whether the stream may end here: no packet is partly read.
  bool idle() const;

 private:
  struct Partial {
    Buffer<std::byte> buffer;
    std::size_t filled = 0;
  };

  void start_unit();
  /// Whether the next bytes bypass the staging buffer.
  bool direct() const { return remaining_ != 0 && begin_ == end_; }
  Partial& current() { return in_chunk_ ? chunked_ : whole_; }

  std::uint64_t limit_;
  std::string advice_;
  /// Bytes that were read ahead, from `begin_` to `end_`.
  std::vector<std::byte> staging_ = std::vector<std::byte>(std::size_t{32} << 10);
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  Partial whole_;
  Partial chunked_;
  bool in_chunk_ = false;
  /// Of the packet or chunk that is being read.
  std::size_t remaining_ = 0;
};

/// Packets on their way to a socket. Large ones go in chunks, between which urgent ones overtake.
/// The owner bounds it by `size_bytes`.
class Outbox {
 public:
  explicit Outbox(std::uint32_t chunk_bytes = 1U << 20) : chunk_bytes_(chunk_bytes) {}

  /// These arrive in the order given.
  void push(Packet packet);
  /// For small messages that need no place in that order, such as `FrameAck` and `Release`.
  void push_urgent(Packet packet);

  bool empty() const { return urgent_.empty() && ordered_.empty(); }
  std::size_t size_bytes() const { return size_bytes_; }

  /// The gather list to write next, whole: the urgent packets, then about one chunk's worth.
  std::vector<Bytes> take();

 private:
  void take_chunk(std::vector<Bytes>& parts);

  std::uint32_t chunk_bytes_;
  std::vector<Packet> urgent_;
  std::deque<Packet> ordered_;
  /// How much of the first ordered packet has gone.
  std::size_t sent_ = 0;
  std::size_t size_bytes_ = 0;
};

}  // namespace oriel
