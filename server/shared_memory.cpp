#include "server/shared_memory.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <utility>

#include "server/limits.hpp"

namespace oriel::server {

std::unique_ptr<SharedFile> SharedFile::create(std::size_t size) {
  FileDescriptor file(::memfd_create("oriel-frames", MFD_CLOEXEC | MFD_ALLOW_SEALING));
  if (!file || ::ftruncate(file.get(), static_cast<off_t>(size)) != 0 ||
      ::fcntl(file.get(), F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) != 0) {
    return nullptr;
  }
  void* mapped = ::mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file.get(), 0);
  if (mapped == MAP_FAILED) return nullptr;
  return std::make_unique<SharedFile>(std::move(file),
                                      std::span(static_cast<std::byte*>(mapped), size));
}

SharedFile::~SharedFile() { ::munmap(bytes_.data(), bytes_.size()); }

std::string SharedFile::path() const {
  return fmt::format("/proc/{}/fd/{}", ::getpid(), file_.get());
}

void SharedFile::populate(std::size_t end) {
  if (end <= populated_) return;
  const std::size_t begin = populated_ - populated_ % ::sysconf(_SC_PAGESIZE);
  ::madvise(bytes_.data() + begin, end - begin, MADV_POPULATE_WRITE);  // only a hint
  populated_ = end;
}

SegmentPool::Lease SegmentPool::acquire(std::size_t size) {
  std::unique_lock lock(mutex_);
  Owned entry = reuse(size);
  if (!entry) entry = create(size);
  lock.unlock();
  if (!entry) return nullptr;
  return {entry.release(),
          [pool = shared_from_this()](Entry* used) { pool->give_back(Owned(used)); }};
}

std::vector<Segment> SegmentPool::take_news(const Lease& next) {
  const std::lock_guard lock(mutex_);
  std::vector<Segment> news = std::exchange(retired_, {});
  if (next && !std::exchange(next->announced, true)) {
    news.push_back({next->id, next->file->path(), next->file->bytes().size()});
  }
  return news;
}

/// Takes the newest that fits, whose pages are the likeliest to be in a cache.
SegmentPool::Owned SegmentPool::reuse(std::size_t size) {
  for (auto at = free_.end(); at != free_.begin();) {
    const std::size_t capacity = (*--at)->file->bytes().size();
    if (capacity < size || capacity / 2 > size) continue;
    Owned entry = std::move(*at);
    free_.erase(at);
    return entry;
  }
  return nullptr;
}

SegmentPool::Owned SegmentPool::create(std::size_t size) {
  while (count_ >= kMaxSegments || bytes_ + size > kMaxSegmentBytes) {
    if (free_.empty()) return nullptr;
    retire_oldest();
  }
  std::unique_ptr<SharedFile> file = SharedFile::create(size);
  if (!file) return nullptr;
  ++count_;
  bytes_ += size;
  auto entry = std::make_unique<Entry>();
  entry->id = ++last_id_;
  entry->file = std::move(file);
  return entry;
}

void SegmentPool::give_back(Owned entry) {
  const std::lock_guard lock(mutex_);
  free_.push_back(std::move(entry));
  if (free_.size() > kMaxFreeSegments) retire_oldest();
}

void SegmentPool::retire_oldest() {
  const Entry& oldest = *free_.front();
  if (oldest.announced) retired_.push_back({.segment = oldest.id});
  --count_;
  bytes_ -= oldest.file->bytes().size();
  free_.erase(free_.begin());
}

}  // namespace oriel::server
