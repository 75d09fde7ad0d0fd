#include <cstring>
#include <numeric>

#include "protocol/limits.hpp"
#include "protocol/packet_header.hpp"
#include "tests/protocol/support.hpp"

using namespace oriel;
using namespace oriel::test;

namespace {

using Stream = std::vector<std::byte>;

Packet large(std::uint64_t request, std::size_t floats) {
  std::vector<float> numbers(floats);
  std::iota(numbers.begin(), numbers.end(), 0);
  return encode({request, Step{.edits = {UpdateNode{.name = "n", .vertices = Array(numbers)}}}});
}

void write(Stream& stream, Outbox& outbox) {
  for (const Bytes& part : outbox.take()) stream.insert(stream.end(), part.begin(), part.end());
}

/// As from a socket that gives at most `most` bytes a read.
std::vector<Stream> read(PacketReader& reader, std::span<const std::byte> stream,
                         std::size_t most = 1 << 30) {
  std::vector<Stream> packets;
  while (!stream.empty()) {
    const std::span<std::byte> space = reader.space();
    const std::size_t size = std::min({most, space.size(), stream.size()});
    std::memcpy(space.data(), stream.data(), size);
    stream = stream.subspan(size);
    reader.advance(size);
    while (const auto packet = reader.next()) packets.push_back(values(*packet));
  }
  return packets;
}

std::string outcome(std::span<const std::byte> stream) {
  PacketReader reader(kMaxHandshakeBytes);
  return refused([&] { read(reader, stream); });
}

std::string outcome(std::initializer_list<PacketHeader> headers) {
  return outcome(std::as_bytes(std::span(headers)));
}

}  // namespace

TEST_CASE("packets arrive whole and in order, however they are chunked and read") {
  const std::vector<Packet> packets{encode({1, Flush{}}), large(2, 30000), large(3, 600),
                                    encode({4, Flush{}})};
  std::vector<Stream> expected;
  for (const Packet& packet : packets) expected.push_back(values(packet.joined()));
  for (const std::uint32_t chunk : {7U, 1000U, 50000U, 1U << 20}) {
    Outbox outbox(chunk);
    for (const Packet& packet : packets) outbox.push(packet);
    Stream stream;
    while (!outbox.empty()) write(stream, outbox);
    CHECK(outbox.size_bytes() == 0);
    for (const std::size_t most : {1, 15, 4096, 1 << 30}) {
      PacketReader reader(kMaxRequestBytes);
      CHECK(read(reader, stream, most) == expected);
      CHECK(reader.idle());
    }
  }
}

TEST_CASE("an urgent packet overtakes a large one that has begun") {
  Outbox outbox(1000);
  outbox.push(large(1, 5000));
  Stream stream;
  write(stream, outbox);
  outbox.push_urgent(encode({2, FrameAck{}}));
  while (!outbox.empty()) write(stream, outbox);
  PacketReader reader(kMaxRequestBytes);
  CHECK(read(reader, stream) ==
        std::vector{values(encode({2, FrameAck{}}).joined()), values(large(1, 5000).joined())});
}

TEST_CASE("a stream that is cut anywhere gives no packet, and is known to be cut") {
  Outbox outbox(64);
  outbox.push(large(1, 30));
  Stream stream;
  while (!outbox.empty()) write(stream, outbox);
  for (std::size_t size = 1; size < stream.size(); ++size) {
    PacketReader reader(kMaxRequestBytes);
    CHECK(read(reader, std::span(stream).first(size)).empty());
    CHECK_FALSE(reader.idle());
  }
}

TEST_CASE("other protocols and impossible sizes are refused at the header") {
  for (const std::string_view start : {"G", "\x16\x03\x01", "\x8Fsomething else entirely"}) {
    CHECK(outcome(std::as_bytes(std::span(start))) == "malformed");
  }
  CHECK(outcome({{kPacketMagic, 8, kMaxHandshakeBytes}}) == "no error");
  CHECK(outcome({{kPacketMagic, 8, kMaxHandshakeBytes + 1}}) == "limit_exceeded");
  CHECK(outcome({{kChunkMagic, 8, ~std::uint64_t{0}}}) == "limit_exceeded");
  CHECK(outcome({{kPacketMagic, 0, 3}}) == "malformed");
  CHECK(outcome({{kChunkMagic, 0, 100}}) == "malformed");
  CHECK(outcome({{kChunkMagic, 101, 100}}) == "malformed");
  // A chunk of 16 bytes, then one that changes the packet's size.
  CHECK(outcome({{kChunkMagic, 16, 100}, {}, {kChunkMagic, 16, 200}}) == "malformed");
}

TEST_CASE("a large buffer is used again once its last array is gone") {
  Array<float> slice = Buffer<float>(123456).freeze().slice(0, 1);
  const float* const memory = slice.data();
  CHECK(Buffer<float>(123456).data() != memory);
  slice = {};
  CHECK(Buffer<float>(123456).data() == memory);
}
