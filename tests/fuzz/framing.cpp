// A byte stream gives the same packets, or the same error, however the socket cuts it. What was
// read comes out the same when it is sent on in chunks.

#include <algorithm>
#include <cstring>

#include "protocol/framing.hpp"
#include "protocol/packet_header.hpp"
#include "tests/fuzz/target.hpp"

namespace oriel::fuzz {
namespace {

constexpr std::uint64_t kPacketLimit = 1 << 17;

struct Reading {
  std::vector<std::string> packets;
  std::string error;
  bool idle = false;

  bool operator==(const Reading&) const = default;
};

Reading read_stream(std::string_view stream, std::size_t most) {
  Reading reading;
  PacketReader reader(kPacketLimit);
  try {
    while (!stream.empty()) {
      const std::span<std::byte> space = reader.space();
      const std::size_t count =
          stream.copy(reinterpret_cast<char*>(space.data()), std::min(most, space.size()));
      expect(count != 0);
      stream.remove_prefix(count);
      reader.advance(count);
      while (const std::optional<Bytes> packet = reader.next()) {
        expect(packet->size() > sizeof(PacketHeader) && packet->size() <= kPacketLimit);
        reading.packets.emplace_back(packet->as<char>().data(), packet->size());
      }
    }
    reading.idle = reader.idle();
  } catch (const Error& error) {
    expect(error.code() == ErrorCode::malformed || error.code() == ErrorCode::limit_exceeded);
    reading.error = error.what();
  }
  return reading;
}

/// With a header that fits.
Packet packet_of(std::string& bytes) {
  const PacketHeader header{.packet_size = bytes.size()};
  std::memcpy(bytes.data(), &header, sizeof header);
  const Bytes block = pooled_copy(std::as_bytes(std::span(bytes)));
  return {{block.slice(0, 5), block.slice(5, block.size() - 5)}};
}

std::string take_text(Outbox& outbox) {
  std::string stream;
  for (const Bytes& part : outbox.take()) stream.append(part.as<char>().data(), part.size());
  return stream;
}

std::string framing_seed(const RandomEdits& random) {
  Outbox outbox(8 << random.below(6));
  std::string stream;
  for (int left = 1 + random.below(5); left > 0 || !outbox.empty(); --left) {
    std::string bytes(sizeof(PacketHeader) + 1 + random.below(100), 'x');
    if (left > 0)
      (outbox.*(random.one_in(3) ? &Outbox::push_urgent : &Outbox::push))(packet_of(bytes));
    stream += take_text(outbox);
  }
  return stream;
}

bool run_framing(std::string_view input) {
  std::string stream(input);
  // So that a short input can outgrow the reader's buffer, "~" stands for many bytes.
  if (const std::size_t at = stream.find('~'); at != stream.npos) stream.insert(at, 32700, '~');
  Reading whole = read_stream(stream, stream.size());
  const std::size_t cut = (1 + input.size() % 23) * (1 + stream.size() / 1000);
  expect(read_stream(stream, cut) == whole);

  Outbox outbox(8 * cut);
  for (std::string& packet : whole.packets) outbox.push(packet_of(packet));
  for (stream.clear(); !outbox.empty();) stream += take_text(outbox);
  expect(outbox.size_bytes() == 0);
  expect(read_stream(stream, stream.size()) == Reading{whole.packets, "", true});
  return whole.idle;
}

}  // namespace

Target framing_target() {
  return {"framing", "\x8FOR", framing_seed, run_framing, {"\x8FORP", "\x8FORC", "~"}};
}

}  // namespace oriel::fuzz
