#include "protocol/recording/page_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <zstd.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <mutex>
#include <system_error>

#include "protocol/buffer.hpp"
#include "protocol/error.hpp"
#include "protocol/file_descriptor.hpp"
#include "protocol/text.hpp"

namespace oriel::recording {
namespace {

constexpr std::uint64_t kScanBytes = std::uint64_t{64} << 10;
constexpr std::size_t kMaxWarnings = 100;

template <class T>
std::span<std::byte> room_in(T& object) {
  return std::as_writable_bytes(std::span(&object, 1));
}

bool is_page_at(const PageHeader& page, std::uint64_t offset) {
  if (page.magic != kPageMagic || page.offset != offset || page.header_crc != crc_of(page)) {
    return false;
  }
  constexpr std::uint64_t kStride = kPageBytes + sizeof page;
  const std::uint64_t before = (offset - page.record) / kStride * kPageBytes;
  return page.record >= sizeof(FileHeader) && page.record <= offset &&
         (offset - page.record) % kStride == 0 && before < page.stored && page.stored >> 48 == 0 &&
         page.size == std::min(kPageBytes, page.stored - before) && page.keyframe <= page.record &&
         page.plots <= page.record && std::isfinite(page.last.time) && page.last.index >> 53 == 0;
}

[[noreturn]] void cannot_read(const std::string& name) {
  throw Error(ErrorCode::io, name, "cannot read it: " + std::generic_category().message(errno));
}

}  // namespace

struct PageFile::Shared {
  std::string name;
  FileDescriptor file;
  Limits limits;
  std::mutex mutex;
  std::vector<std::string> warnings;
};

PageFile::PageFile(const std::filesystem::path& path, const Limits& limits)
    : shared_(std::make_shared<Shared>()) {
  shared_->name = printable(path.string(), 1000);
  shared_->limits = limits;
  // Opening a pipe would wait for its other end.
  shared_->file = FileDescriptor(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  if (!shared_->file) cannot_read(name());
  check_file_header();
  refresh();
}

const std::string& PageFile::name() const { return shared_->name; }

int PageFile::descriptor() const { return shared_->file.get(); }

void PageFile::check_file_header() const {
  FileHeader header{.magic = {}};
  read(0, room_in(header));
  const bool sound = header.magic == kFileMagic && header.crc == crc_of(header);
  if (sound && header.version == kFormatVersion) return;
  if (sound) {
    throw Error(ErrorCode::unsupported_version, name(),
                fmt::format("is a recording of version {}, and this release reads up to {}",
                            header.version, kFormatVersion));
  }
  // The first sector may be lost, and much more than the header with it.
  if (scan(sizeof header, 4 * kPageBytes, false)) return report_damage(0, sizeof header);
  throw Error(
      ErrorCode::malformed, name(),
      "is not an Oriel recording, as `oriel serve --record DIR` and `oriel.record` write them");
}

void PageFile::refresh() {
  struct stat status{};
  if (::fstat(descriptor(), &status) != 0) cannot_read(name());
  if (std::exchange(size_, status.st_size) == std::uint64_t(status.st_size)) return;
  tail_ = page_before(size_);
  while (tail_ && tail_->record_end() > size_) tail_ = page_before(tail_->record);
}

std::size_t PageFile::read(std::uint64_t offset, std::span<std::byte> bytes) const {
  std::size_t done = 0;
  while (done < bytes.size()) {
    const ssize_t count = ::pread(descriptor(), bytes.data() + done, bytes.size() - done,
                                  static_cast<off_t>(offset + done));
    if (count == 0) break;
    if (count < 0 && errno != EINTR) cannot_read(name());
    done += std::max<ssize_t>(count, 0);
  }
  return done;
}

std::optional<PageHeader> PageFile::page_at(std::uint64_t offset) const {
  PageHeader page;
  if (offset >= size_ || read(offset, room_in(page)) != sizeof page || !is_page_at(page, offset)) {
    return {};
  }
  return page;
}

std::optional<PageHeader> PageFile::scan(std::uint64_t from, std::uint64_t to,
                                         bool backwards) const {
  const Buffer<std::byte> window(kScanBytes + sizeof(PageHeader));
  std::optional<PageHeader> found;
  while (from < to && !found) {
    const std::uint64_t length = std::min(kScanBytes, to - from);
    const std::uint64_t start = backwards ? to -= length : std::exchange(from, from + length);
    const std::size_t count = read(start, window.span().first(length + sizeof(PageHeader) - 1));
    for (std::size_t at = 0; at + sizeof(PageHeader) <= count; ++at) {
      const void* hit = ::memmem(window.data() + at, count - at, &kPageMagic, sizeof kPageMagic);
      if (hit == nullptr) break;
      at = static_cast<const std::byte*>(hit) - window.data();
      if (at + sizeof(PageHeader) > count) break;
      PageHeader page;
      std::memcpy(&page, hit, sizeof page);
      if (is_page_at(page, start + at) && (backwards || !found)) found = page;
    }
  }
  return found;
}

std::optional<PageHeader> PageFile::page_before(std::uint64_t offset) const {
  return scan(sizeof(FileHeader), offset, true);
}

std::optional<PageHeader> PageFile::record_from(std::uint64_t offset) const {
  while (tail_ && offset < tail_->record_end()) {
    std::optional<PageHeader> page = page_at(offset);
    if (!page) page = scan(offset, tail_->offset + 1, false);
    if (!page) return {};
    if (page->offset != offset) report_damage(offset, page->offset);
    if (page->offset == page->record) return page;
    offset = page->record_end();
  }
  return {};
}

std::optional<PageHeader> PageFile::last_page(
    const std::function<bool(const Moment&)>& test) const {
  const auto passes = [&](const PageHeader& page) {
    return !page.follows_a_step() || test(page.last);
  };
  if (!tail_ || passes(*tail_)) return tail_;
  std::optional<PageHeader> best;
  for (std::uint64_t low = sizeof(FileHeader), high = tail_->offset; low < high;) {
    const std::uint64_t middle = low + (high - low) / 2;
    const std::optional<PageHeader> page = scan(middle, high, false);
    if (page && passes(*page)) {
      best = page;
      low = page->end();
    } else {
      high = middle;
    }
  }
  return best;
}

std::optional<PageHeader> PageFile::record_at(std::uint64_t offset, RecordKind kind) const {
  const std::optional<PageHeader> page = page_at(offset);
  if (page && page->record == offset && page->kind == kind) return page;
  if (page || offset >= size_) {
    refuse(offset, "it is not what another record takes it for");
  } else {
    record_from(offset);
  }
  return {};
}

std::optional<Bytes> PageFile::stored(const PageHeader& record) const {
  if (record.record_end() > size_) return {};
  shared_->limits.check(Limit::record_size, record.stored, name());
  Buffer<std::byte> bytes(record.stored);
  for (std::uint64_t done = 0, offset = record.record; done < record.stored;) {
    const std::span<std::byte> part =
        bytes.span().subspan(done, std::min(kPageBytes, record.stored - done));
    const std::uint64_t end = offset + sizeof record + part.size();
    const std::optional<PageHeader> page = offset == record.offset ? record : page_at(offset);
    if (!page || read(end - part.size(), part) != part.size() ||
        crc_of(part) != page->payload_crc) {
      report_damage(offset, end);
      return {};
    }
    done += part.size();
    offset = end;
  }
  return std::move(bytes).freeze();
}

std::optional<Bytes> PageFile::content(const PageHeader& record) const {
  const std::optional<Bytes> packed = stored(record);
  if (!packed) return {};
  // At best, 4 bytes of a zstd frame stand for a block of 128 KiB.
  constexpr std::uint64_t kBestRatio = ZSTD_BLOCKSIZE_MAX / 4;
  if (record.raw / kBestRatio <= record.stored) {
    shared_->limits.check(Limit::record_size, record.raw, name());
    Buffer<std::byte> raw(record.raw);
    if (ZSTD_decompress(raw.data(), raw.size(), packed->data(), packed->size()) == raw.size()) {
      return std::move(raw).freeze();
    }
  }
  refuse(record.record, "it does not decompress to its size");
  return {};
}

void PageFile::warn(const std::string& warning) const {
  const std::lock_guard lock(shared_->mutex);
  std::vector<std::string>& all = shared_->warnings;
  if (all.size() > kMaxWarnings || std::ranges::count(all, warning) != 0) return;
  all.push_back(all.size() < kMaxWarnings ? warning : "and more");
}

void PageFile::report_damage(std::uint64_t from, std::uint64_t to) const {
  warn(fmt::format("damaged between bytes {} and {}", from, to));
}

void PageFile::refuse(std::uint64_t record, const std::string& reason) const {
  warn(fmt::format("the record at byte {} cannot be read: {}", record, reason));
}

std::vector<std::string> PageFile::warnings() const {
  const std::lock_guard lock(shared_->mutex);
  return shared_->warnings;
}

}  // namespace oriel::recording
