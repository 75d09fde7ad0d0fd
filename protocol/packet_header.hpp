#pragma once

#include <cstddef>
#include <cstdint>

namespace oriel {

/// The bytes 8F 'O' 'R' 'P' and 8F 'O' 'R' 'C'.
inline constexpr std::uint32_t kPacketMagic = 0x50524F8F;
inline constexpr std::uint32_t kChunkMagic = 0x43524F8F;

/// Starts every packet and every chunk of one.
struct PacketHeader {
  std::uint32_t magic = kPacketMagic;
  /// The bytes of a packet's FlatBuffer, or of a chunk's piece of its packet.
  std::uint32_t size = 0;
  /// The whole packet, with its header.
  std::uint64_t packet_size = 0;
};

/// Bulk bytes start at the next multiple of this after the FlatBuffer.
inline constexpr std::size_t kBulkAlignment = 16;

constexpr std::size_t bulk_aligned(std::size_t size) {
  return (size + kBulkAlignment - 1) / kBulkAlignment * kBulkAlignment;
}

}  // namespace oriel
