#include "renderer/gl/mirrored_table.hpp"

#include <glad/gl.h>

namespace oriel::gl {
namespace {

constexpr std::size_t kWidestGap = 16 << 10;
/// Less than this is quicker to copy into the command stream than to have fetched.
constexpr std::size_t kLeastFetched = 128 << 10;

}  // namespace

MirroredTable::MirroredTable(const char* label, bool device_is_cpu)
    : shared_(device_is_cpu),
      table_(label, 4, shared_ ? Buffer::Memory::host : Buffer::Memory::device),
      host_(label, Buffer::Memory::host) {}

void MirroredTable::open(std::size_t bytes) {
  if (shared_) Fence().wait();
  if (fetched_) std::exchange(fetched_, nullptr)->wait();
  table_.reserve(bytes, true);
  if (!shared_) host_.reserve(bytes, true);
}

void MirroredTable::publish(std::size_t offset, std::size_t bytes) {
  if (shared_) return;
  if (pending_first_ == pending_end_ || offset > pending_end_ + kWidestGap) {
    transfer();
    pending_first_ = offset;
  }
  pending_end_ = offset + bytes;
}

void MirroredTable::close() { transfer(); }

void MirroredTable::transfer() {
  const std::size_t first = std::exchange(pending_first_, pending_end_);
  const std::size_t bytes = pending_end_ - first;
  if (bytes < kLeastFetched) {
    if (bytes != 0) table_.buffer().write(first, std::span(host_.mapped() + first, bytes));
    return;
  }
  glCopyNamedBufferSubData(host_.id(), table_.buffer().id(), static_cast<GLintptr>(first),
                           static_cast<GLintptr>(first), static_cast<GLsizeiptr>(bytes));
  fetched_ = std::make_unique<Fence>();
}

}  // namespace oriel::gl
