#include "client_cpp/link/shared_pixels.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <mutex>

#include "client_cpp/link/process.hpp"
#include "protocol/file_descriptor.hpp"

namespace oriel::inline client {
namespace {

// A daemon behind a tunnel names files of another machine. Only Oriel's own shared memory is
// opened, so that no other file here is read on its behalf.
FileDescriptor open_shared(const std::string& path, int mode, std::uint64_t size) {
  std::error_code ignored;
  const bool named =
      std::filesystem::path(path).parent_path() == "/dev/shm" && path.starts_with("/dev/shm/oriel");
  if (!named &&
      !std::filesystem::read_symlink(path, ignored).string().starts_with("/memfd:oriel")) {
    errno = ENOENT;
    return {};
  }
  FileDescriptor file(::open(path.c_str(), mode | O_CLOEXEC | O_NONBLOCK));
  struct stat status{};
  if (!file || fstat(file.get(), &status) != 0) return {};
  if (S_ISREG(status.st_mode) && static_cast<std::uint64_t>(status.st_size) >= size) return file;
  errno = EINVAL;
  return {};
}

}  // namespace

std::optional<Nonce> read_offer(const SharedMemoryOffer& offer) {
  Nonce nonce{};
  const FileDescriptor file = open_shared(offer.path, O_RDONLY, nonce.size());
  if (!file || pread(file.get(), nonce.data(), nonce.size(), 0) != std::ssize(nonce)) return {};
  return nonce;
}

class SharedPixels::Mapping {
 public:
  // Writable, since Python users draw on their frames.
  explicit Mapping(const Segment& segment) : size_(segment.size) {
    const FileDescriptor file = open_shared(segment.path, O_RDWR, size_);
    if (file) data_ = mmap(nullptr, size_, PROT_READ | PROT_WRITE, MAP_SHARED, file.get(), 0);
    if (data_ != MAP_FAILED) return;
    throw Error(ErrorCode::io, "",
                "cannot map the daemon's shared memory (" + system_message(errno) +
                    "); ORIEL_SHARED_MEMORY=0 does without it");
  }
  ~Mapping() { munmap(data_, size_); }
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;

  std::span<const std::byte> range(std::uint64_t offset, std::uint64_t size) const {
    if (offset > size_ || size > size_ - offset || offset % alignof(float) != 0) {
      throw Error(ErrorCode::malformed, "", "an image lies outside its shared memory");
    }
    return {static_cast<const std::byte*>(data_) + offset, size};
  }

 private:
  void* data_ = MAP_FAILED;
  std::size_t size_;
};

struct SharedPixels::Released {
  std::uint64_t process = process_id();
  std::mutex mutex;
  std::vector<std::uint64_t> leases;
};

class SharedPixels::Lease {
 public:
  Lease(std::shared_ptr<Released> released, std::uint64_t number)
      : released_(std::move(released)), number_(number) {}
  ~Lease() {
    if (released_->process != process_id()) return;
    const std::lock_guard lock(released_->mutex);
    released_->leases.push_back(number_);
  }
  Lease(const Lease&) = delete;
  Lease& operator=(const Lease&) = delete;

  void hold(const std::shared_ptr<Mapping>& mapping) {
    if (std::ranges::find(mappings_, mapping) == mappings_.end()) mappings_.push_back(mapping);
  }

 private:
  std::shared_ptr<Released> released_;
  std::uint64_t number_;
  std::vector<std::shared_ptr<Mapping>> mappings_;
};

SharedPixels::SharedPixels() : released_(std::make_shared<Released>()) {}

void SharedPixels::announce(const Segment& segment) {
  if (segment.size == 0) {
    segments_.erase(segment.segment);
  } else {
    segments_[segment.segment] = {segment, nullptr};
  }
}

void SharedPixels::resolve(Frames& frames) {
  if (frames.lease == 0) return;
  const auto lease = std::make_shared<Lease>(released_, frames.lease);
  for (CameraFrame& frame : frames.frames) {
    for (Image& image : frame.images) {
      if (image.segment == 0) continue;
      const auto found = segments_.find(image.segment);
      if (found == segments_.end()) {
        throw Error(ErrorCode::malformed, "", "an image lies in unannounced shared memory");
      }
      auto& [segment, mapping] = found->second;
      if (!mapping) mapping = std::make_shared<Mapping>(segment);
      lease->hold(mapping);
      image.bytes = Bytes(lease, mapping->range(image.offset, image.size));
    }
  }
}

std::vector<std::uint64_t> SharedPixels::take_released() {
  const std::lock_guard lock(released_->mutex);
  return std::exchange(released_->leases, {});
}

}  // namespace oriel::inline client
