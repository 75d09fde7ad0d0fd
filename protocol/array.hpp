#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <utility>
#include <vector>

namespace oriel {

/// Immutable elements that share ownership of whatever holds them: a vector, a message's pooled
/// buffer, shared memory or a mapped GPU buffer. Copies are cheap and safe across threads.
template <class T>
class Array {
 public:
  Array() = default;
  Array(std::shared_ptr<const void> owner, std::span<const T> elements)
      : owner_(std::move(owner)), elements_(elements) {}
  explicit Array(std::vector<T> elements) {
    auto held = std::make_shared<const std::vector<T>>(std::move(elements));
    elements_ = *held;
    owner_ = std::move(held);
  }

  const T* data() const { return elements_.data(); }
  std::size_t size() const { return elements_.size(); }
  bool empty() const { return elements_.empty(); }
  const T& operator[](std::size_t index) const { return elements_[index]; }
  auto begin() const { return elements_.begin(); }
  auto end() const { return elements_.end(); }
  std::span<const T> span() const { return elements_; }
  const std::shared_ptr<const void>& owner() const { return owner_; }

  Array slice(std::size_t first, std::size_t count) const {
    return {owner_, elements_.subspan(first, count)};
  }

  /// The same memory as elements of another type, for which it must be aligned.
  template <class U>
  Array<U> as() const {
    return {owner_, {reinterpret_cast<const U*>(data()), elements_.size_bytes() / sizeof(U)}};
  }

  /// True for the very same memory, which, being immutable, holds the same values.
  bool same_as(const Array& other) const {
    return data() == other.data() && size() == other.size();
  }

 private:
  std::shared_ptr<const void> owner_;
  std::span<const T> elements_;
};

using Bytes = Array<std::byte>;

}  // namespace oriel
