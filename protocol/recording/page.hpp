// The container: a file header, then records, each cut into pages. docs/recording-format.md is the
// specification, and the structs here are its layouts.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

#include "protocol/recording/moment.hpp"

namespace oriel::recording {

inline constexpr std::uint32_t kFormatVersion = 1;
inline constexpr std::array<char, 8> kFileMagic{'\x89', 'O', 'R', 'I', 'E', 'L', '\r', '\n'};
/// The bytes 8F 'O' 'R' 'G'.
inline constexpr std::uint32_t kPageMagic = 0x47524F8F;
/// Of every page of a record but its last. So a search from anywhere soon meets a header.
inline constexpr std::uint64_t kPageBytes = std::uint64_t{256} << 10;

struct FileHeader {
  std::array<char, 8> magic = kFileMagic;
  std::uint32_t version = kFormatVersion;
  /// Of the bytes before it.
  std::uint32_t crc = 0;
};

enum class RecordKind : std::uint32_t { defaults = 1, resource, steps, keyframe, plots, end };

struct PageHeader {
  std::uint32_t magic = kPageMagic;
  /// Of the rest of the header, and of the `size` bytes that follow it.
  std::uint32_t header_crc = 0;
  std::uint32_t payload_crc = 0;
  std::uint32_t size = 0;
  RecordKind kind = RecordKind::end;
  /// In the record.
  std::uint32_t steps = 0;
  /// Of this page, so that a recording within a payload is not taken for a part of this one.
  std::uint64_t offset = 0;
  /// The offset of the record's first page, and its bytes as stored and once decompressed.
  std::uint64_t record = 0;
  std::uint64_t stored = 0;
  std::uint64_t raw = 0;
  /// The offsets of the newest records of those kinds, this one included; 0 for none.
  std::uint64_t keyframe = 0;
  std::uint64_t plots = 0;
  /// The last step in this record or before it; all 0 if there is none.
  Moment last;

  bool follows_a_step() const { return last.run != 0; }
  std::uint64_t end() const { return offset + sizeof(PageHeader) + size; }
  std::uint64_t record_end() const {
    return record + stored + (stored + kPageBytes - 1) / kPageBytes * sizeof(PageHeader);
  }
};

static_assert(std::endian::native == std::endian::little);
static_assert(sizeof(FileHeader) == 16 && sizeof(PageHeader) == 112);

template <class T>
std::span<const std::byte> bytes_in(const T& object) {
  return std::as_bytes(std::span(&object, 1));
}

/// CRC-32, as in zlib and PNG.
std::uint32_t crc_of(std::span<const std::byte> bytes);

inline std::uint32_t crc_of(const FileHeader& header) {
  return crc_of(bytes_in(header).first(offsetof(FileHeader, crc)));
}

inline std::uint32_t crc_of(const PageHeader& header) {
  return crc_of(bytes_in(header).subspan(offsetof(PageHeader, payload_crc)));
}

}  // namespace oriel::recording
