#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "protocol/file_descriptor.hpp"
#include "protocol/messages.hpp"

namespace oriel::server {

/// Mapped memory that another process of the user's can open by `path`. It has no name in any file
/// system, so nothing outlives the processes, and its size is sealed, so no client can make the
/// daemon fault by truncating it.
class SharedFile {
 public:
  /// Null if the system refuses.
  static std::unique_ptr<SharedFile> create(std::size_t size);

  SharedFile(FileDescriptor file, std::span<std::byte> bytes)
      : file_(std::move(file)), bytes_(bytes) {}
  ~SharedFile();
  SharedFile(const SharedFile&) = delete;
  SharedFile& operator=(const SharedFile&) = delete;

  std::span<std::byte> bytes() const { return bytes_; }
  std::string path() const;

  /// Faults in the pages before `end` with one call, which is far quicker than one by one.
  void populate(std::size_t end);

 private:
  FileDescriptor file_;
  std::span<std::byte> bytes_;
  std::size_t populated_ = 0;
};

/// The segments of one connection, each holding one `Frames` at a time. Any thread may call it.
class SegmentPool : public std::enable_shared_from_this<SegmentPool> {
 public:
  struct Entry {
    std::uint32_t id = 0;
    std::unique_ptr<SharedFile> file;
    bool announced = false;
  };
  /// The segment is free again when the last copy ends.
  using Lease = std::shared_ptr<Entry>;

  /// Null if the client holds too much already; the pixels then go through the socket.
  Lease acquire(std::size_t size);

  /// What the client must hear before a frame that lies in `next`, which may be null: the segments
  /// that are gone, and this one if it is new.
  std::vector<Segment> take_news(const Lease& next);

 private:
  using Owned = std::unique_ptr<Entry>;

  Owned reuse(std::size_t size);
  Owned create(std::size_t size);
  void give_back(Owned entry);
  void retire_oldest();

  std::mutex mutex_;
  std::vector<Owned> free_;  ///< oldest first
  std::vector<Segment> retired_;
  /// Of the free and the leased together.
  std::size_t count_ = 0;
  std::uint64_t bytes_ = 0;
  std::uint32_t last_id_ = 0;
};

}  // namespace oriel::server
