#include "protocol/buffer.hpp"

#include <pthread.h>

#include <array>
#include <bit>
#include <cstdint>
#include <deque>
#include <mutex>
#include <new>

#include "protocol/huge_pages.hpp"

namespace oriel {
namespace {

/// malloc serves smaller blocks from memory that it keeps.
constexpr std::size_t kSmallest = std::size_t{32} << 10;
constexpr std::size_t kKeptBytes = std::size_t{256} << 20;
constexpr std::size_t kKeptBlocks = 256;

/// Four sizes to each power of two, so that a block is at most a quarter too large.
std::size_t block_size(std::size_t bytes) {
  const std::size_t step = std::bit_floor(bytes) / 4;
  return (bytes + step - 1) / step * step;
}

void* fresh_block(std::size_t size) {
  void* memory = ::operator new(size);
  prefer_huge_pages(memory, size);
  return memory;
}

class Pool {
 public:
  /// Never destroyed, since arrays may outlive every static object.
  static Pool& instance() {
    static Pool* const pool = [] {
      // A child must not inherit the lock from a thread that it does not have.
      const auto unlock = +[] { mutex_.unlock(); };
      pthread_atfork([] { mutex_.lock(); }, unlock, unlock);
      return new Pool;
    }();
    return *pool;
  }

  void* take(std::size_t size) {
    {
      const std::lock_guard lock(mutex_);
      const auto found = std::find_if(free_.begin(), free_.end(),
                                      [&](const Block& block) { return block.size == size; });
      if (found != free_.end()) {
        void* memory = found->memory;
        bytes_ -= size;
        free_.erase(found);
        return memory;
      }
    }
    return fresh_block(size);
  }

  void give(void* memory, std::size_t size) {
    if (size > kKeptBytes) return ::operator delete(memory);
    const std::lock_guard lock(mutex_);
    free_.push_front({memory, size});
    bytes_ += size;
    while (bytes_ > kKeptBytes || free_.size() > kKeptBlocks) {
      bytes_ -= free_.back().size;
      ::operator delete(free_.back().memory);
      free_.pop_back();
    }
  }

 private:
  struct Block {
    void* memory;
    std::size_t size;
  };

  static inline std::mutex mutex_;
  /// Newest first: that one is the likeliest to be in the processor's cache.
  std::deque<Block> free_;
  std::size_t bytes_ = 0;
};

}  // namespace

std::shared_ptr<void> allocate_pooled(std::size_t bytes) {
  static_assert(__STDCPP_DEFAULT_NEW_ALIGNMENT__ >= 16);
  if (bytes < kSmallest) {
    struct alignas(16) Unit {
      std::array<std::byte, 16> bytes;
    };
    // One allocation with its count. NOLINTNEXTLINE(modernize-avoid-c-arrays)
    return std::make_shared_for_overwrite<Unit[]>((bytes + sizeof(Unit) - 1) / sizeof(Unit));
  }
  const std::size_t size = block_size(bytes);
  return {Pool::instance().take(size),
          [size](void* memory) { Pool::instance().give(memory, size); }};
}

}  // namespace oriel
