#pragma once

#include <memory>
#include <span>

#include "renderer/gl/buffer.hpp"

namespace oriel::gl {

/// A table whose records the CPU writes in place, from any thread, and reads again.
///
/// A GPU fetches them from pinned memory into a copy of its own. A device that is the CPU reads the
/// very same bytes, which halves the memory.
class MirroredTable {
 public:
  MirroredTable(const char* label, bool device_is_cpu);

  /// Call before any writing, since the device may still be reading. It keeps the content.
  void open(std::size_t bytes);
  /// Hands written bytes to the device. Runs that come in order are gathered into few transfers.
  void publish(std::size_t offset, std::size_t bytes);
  /// After the last `publish`.
  void close();

  template <class Record>
  std::span<Record> records(std::size_t count) const {
    return {reinterpret_cast<Record*>((shared_ ? table_.buffer() : host_).mapped()), count};
  }

  void bind(int unit) const { table_.bind(unit); }

 private:
  void transfer();

  bool shared_;
  Table table_;
  Buffer host_;
  std::size_t pending_first_ = 0;
  std::size_t pending_end_ = 0;
  /// After the last transfer that reads `host_`.
  std::unique_ptr<Fence> fetched_;
};

}  // namespace oriel::gl
