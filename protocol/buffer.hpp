#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <utility>

#include "protocol/array.hpp"

namespace oriel {

/// Uninitialised memory, aligned to 16 bytes. Large blocks return to a bounded pool of the process
/// when released, which spares the next user their page faults. Any thread may call or release.
std::shared_ptr<void> allocate_pooled(std::size_t bytes);

/// Pooled elements to fill once and then share.
template <class T>
class Buffer {
 public:
  Buffer() = default;
  explicit Buffer(std::size_t count) : owner_(allocate_pooled(count * sizeof(T))), size_(count) {}

  T* data() const { return static_cast<T*>(owner_.get()); }
  std::size_t size() const { return size_; }
  T& operator[](std::size_t index) const { return data()[index]; }
  std::span<T> span() const { return {data(), size_}; }

  Array<T> freeze() && {
    const std::span<const T> elements{data(), std::exchange(size_, 0)};
    return {std::move(owner_), elements};
  }

 private:
  std::shared_ptr<void> owner_;
  std::size_t size_ = 0;
};

template <class T>
Array<T> pooled_copy(std::span<const T> elements) {
  if (elements.empty()) return {};
  Buffer<T> buffer(elements.size());
  std::copy(elements.begin(), elements.end(), buffer.data());
  return std::move(buffer).freeze();
}

}  // namespace oriel
