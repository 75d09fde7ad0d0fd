#pragma once

#include <memory>
#include <vector>

#include "protocol/array.hpp"
#include "protocol/recording/page.hpp"

struct ZSTD_CCtx_s;

namespace oriel::recording {

/// Compresses records and appends them to an empty file, with nothing but `write`. It throws
/// `std::system_error`, and is then of no more use.
class PageWriter {
 public:
  explicit PageWriter(int descriptor);

  /// Gives the record's offset. One of `steps` steps ends with `last`.
  std::uint64_t append(RecordKind kind, std::span<const Bytes> parts, std::uint32_t steps = 0,
                       const Moment& last = {});
  std::uint64_t append(RecordKind kind, const Bytes& content) {
    return append(kind, {&content, 1});
  }

 private:
  std::vector<std::vector<std::byte>> compress(std::span<const Bytes> parts);
  void write(std::span<const std::byte> bytes);

  const int descriptor_;
  const std::shared_ptr<ZSTD_CCtx_s> zstd_;
  std::uint64_t size_ = 0;
  /// Of the last page, for what each hands on to the next.
  PageHeader header_;
};

}  // namespace oriel::recording
