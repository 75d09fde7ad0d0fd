#include "protocol/recording/page_writer.hpp"

#include <unistd.h>
#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <cstring>
#include <system_error>

namespace oriel::recording {
namespace {

std::size_t checked_zstd(std::size_t result) {
  if (ZSTD_isError(result) != 0) throw std::runtime_error(ZSTD_getErrorName(result));
  return result;
}

}  // namespace

std::uint32_t crc_of(std::span<const std::byte> bytes) {
  return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

PageWriter::PageWriter(int descriptor)
    : descriptor_(descriptor), zstd_(ZSTD_createCCtx(), ZSTD_freeCCtx) {
  checked_zstd(ZSTD_CCtx_setParameter(zstd_.get(), ZSTD_c_compressionLevel, 1));
  FileHeader header;
  header.crc = crc_of(header);
  write(bytes_in(header));
}

std::uint64_t PageWriter::append(RecordKind kind, std::span<const Bytes> parts, std::uint32_t steps,
                                 const Moment& last) {
  header_.raw = 0;
  for (const Bytes& part : parts) header_.raw += part.size();
  std::vector<std::vector<std::byte>> pages = compress(parts);
  header_.kind = kind;
  header_.steps = steps;
  header_.record = size_;
  header_.stored = 0;
  for (const auto& page : pages) header_.stored += page.size() - sizeof header_;
  if (steps != 0) header_.last = last;
  if (kind == RecordKind::keyframe) header_.keyframe = size_;
  if (kind == RecordKind::plots) header_.plots = size_;

  for (std::vector<std::byte>& page : pages) {
    header_.offset = size_;
    header_.size = page.size() - sizeof header_;
    header_.payload_crc = crc_of(std::span(page).subspan(sizeof header_));
    header_.header_crc = crc_of(header_);
    std::memcpy(page.data(), &header_, sizeof header_);
    write(page);
  }
  return header_.record;
}

// Each page has room for its header.
std::vector<std::vector<std::byte>> PageWriter::compress(std::span<const Bytes> parts) {
  checked_zstd(ZSTD_CCtx_setPledgedSrcSize(zstd_.get(), header_.raw));
  const std::size_t room = std::min(kPageBytes, ZSTD_compressBound(header_.raw));
  std::vector<std::vector<std::byte>> pages;
  ZSTD_outBuffer out{};
  const auto feed = [&](ZSTD_inBuffer& in, ZSTD_EndDirective directive) {
    if (out.pos == out.size) {
      out = {pages.emplace_back(sizeof header_ + room).data() + sizeof header_, room, 0};
    }
    return checked_zstd(ZSTD_compressStream2(zstd_.get(), &out, &in, directive));
  };
  for (const Bytes& part : parts) {
    ZSTD_inBuffer in{part.data(), part.size(), 0};
    while (in.pos < in.size) feed(in, ZSTD_e_continue);
  }
  for (ZSTD_inBuffer nothing{}; feed(nothing, ZSTD_e_end) != 0;) {
  }
  pages.back().resize(sizeof header_ + out.pos);
  if (out.pos == 0) pages.pop_back();
  return pages;
}

void PageWriter::write(std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno == EINTR) continue;
    if (written < 0) throw std::system_error(errno, std::generic_category());
    size_ += written;
    bytes = bytes.subspan(written);
  }
}

}  // namespace oriel::recording
