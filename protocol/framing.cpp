#include "protocol/framing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "protocol/error.hpp"
#include "protocol/packet_header.hpp"

namespace oriel {
namespace {

[[noreturn]] void malformed(const char* reason) { throw Error(ErrorCode::malformed, "", reason); }

}  // namespace

std::size_t Packet::size() const {
  std::size_t total = 0;
  for (const Bytes& part : parts) total += part.size();
  return total;
}

Bytes Packet::joined() const {
  Buffer<std::byte> block(size());
  std::byte* at = block.data();
  for (const Bytes& part : parts) at = std::copy(part.begin(), part.end(), at);
  return std::move(block).freeze();
}

std::span<std::byte> PacketReader::space() {
  if (direct()) return current().buffer.span().subspan(current().filled, remaining_);
  if (begin_ != 0) {
    std::memmove(staging_.data(), staging_.data() + begin_, end_ - begin_);
    end_ -= std::exchange(begin_, 0);
  }
  return std::span(staging_).subspan(end_);
}

void PacketReader::advance(std::size_t bytes) {
  if (direct()) {
    current().filled += bytes;
    remaining_ -= bytes;
  } else {
    end_ += bytes;
  }
}

std::optional<Bytes> PacketReader::next() {
  while (true) {
    Partial& partial = current();
    if (const std::size_t count = std::min(remaining_, end_ - begin_); count != 0) {
      std::memcpy(partial.buffer.data() + partial.filled, staging_.data() + begin_, count);
      partial.filled += count;
      begin_ += count;
      remaining_ -= count;
    }
    if (remaining_ != 0) return std::nullopt;
    if (partial.filled != 0 && partial.filled == partial.buffer.size()) {
      partial.filled = 0;
      return std::move(partial.buffer).freeze();
    }
    // Another protocol is turned away at its first byte, even if it then waits for an answer.
    if (begin_ != end_ && staging_[begin_] != kFirstByte) malformed("this is not Oriel's protocol");
    if (end_ - begin_ < sizeof(PacketHeader)) return std::nullopt;
    start_unit();
  }
}

void PacketReader::start_unit() {
  PacketHeader header;
  std::memcpy(&header, staging_.data() + begin_, sizeof(header));
  if (header.magic != kPacketMagic && header.magic != kChunkMagic) {
    malformed("this is not Oriel's protocol");
  }
  if (header.packet_size > limit_) {
    throw Error(ErrorCode::limit_exceeded, "",
                fmt::format("a message of {} bytes is more than the limit of {}{}",
                            header.packet_size, limit_, advice_));
  }
  if (header.packet_size <= sizeof(header)) malformed("a packet has no content");

  in_chunk_ = header.magic == kChunkMagic;
  Partial& partial = current();
  if (partial.filled == 0) partial.buffer = Buffer<std::byte>(header.packet_size);
  if (!in_chunk_) {
    remaining_ = header.packet_size;
    return;
  }
  if (header.packet_size != partial.buffer.size() || header.size == 0 ||
      header.size > partial.buffer.size() - partial.filled) {
    malformed("a chunk does not fit its packet");
  }
  begin_ += sizeof(header);
  remaining_ = header.size;
}

bool PacketReader::idle() const {
  return begin_ == end_ && remaining_ == 0 && whole_.filled == 0 && chunked_.filled == 0;
}

void Outbox::push(Packet packet) {
  size_bytes_ += packet.size();
  ordered_.push_back(std::move(packet));
}

void Outbox::push_urgent(Packet packet) {
  size_bytes_ += packet.size();
  urgent_.push_back(std::move(packet));
}

std::vector<Bytes> Outbox::take() {
  std::vector<Bytes> parts;
  const auto take_whole = [&](Packet& packet) {
    size_bytes_ -= packet.size();
    std::move(packet.parts.begin(), packet.parts.end(), std::back_inserter(parts));
  };
  for (Packet& packet : urgent_) take_whole(packet);
  urgent_.clear();

  const std::size_t start = size_bytes_;
  while (!ordered_.empty() && start - size_bytes_ < chunk_bytes_) {
    if (sent_ != 0 || ordered_.front().size() > chunk_bytes_) {
      take_chunk(parts);
    } else {
      take_whole(ordered_.front());
      ordered_.pop_front();
    }
  }
  return parts;
}

void Outbox::take_chunk(std::vector<Bytes>& parts) {
  const Packet& packet = ordered_.front();
  const std::size_t total = packet.size();
  const std::size_t size = std::min<std::size_t>(chunk_bytes_, total - sent_);
  const PacketHeader header{kChunkMagic, static_cast<std::uint32_t>(size), total};
  parts.push_back(pooled_copy<std::byte>(std::as_bytes(std::span(&header, 1))));

  std::size_t offset = 0;
  for (const Bytes& part : packet.parts) {
    const std::size_t first = std::max(offset, sent_);
    const std::size_t last = std::min(offset + part.size(), sent_ + size);
    if (first < last) parts.push_back(part.slice(first - offset, last - first));
    offset += part.size();
  }
  sent_ += size;
  size_bytes_ -= size;
  if (sent_ == total) {
    sent_ = 0;
    ordered_.pop_front();
  }
}

}  // namespace oriel
