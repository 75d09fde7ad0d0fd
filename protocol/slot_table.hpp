#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <vector>

namespace oriel {

/// An index into a `SlotTable`. A removed item's slot may be used again.
using Slot = std::uint32_t;
inline constexpr Slot kNoSlot = ~Slot{0};

/// A sparse array of immutable items, as pages of chunks. A copy shares them with the original
/// until one is written, so copying, and finding what differs, cost little more than the change.
template <class T>
class SlotTable {
 public:
  using Item = std::shared_ptr<const T>;

  /// One past the last slot that can hold an item.
  Slot capacity() const { return capacity_; }

  /// Null for an empty slot, and for `kNoSlot`.
  const T* get(Slot slot) const {
    const Chunk* chunk = chunk_at(slot);
    return chunk != nullptr ? (*chunk)[slot % kChunkSize].get() : nullptr;
  }

  /// A null item empties the slot.
  void set(Slot slot, Item item) {
    capacity_ = std::max(capacity_, (slot / kChunkSize + 1) * kChunkSize);
    if (slot / kPageSize >= pages_.size()) pages_.resize(slot / kPageSize + 1);
    Page& page = unshared(pages_[slot / kPageSize]);
    unshared(page[slot % kPageSize / kChunkSize])[slot % kChunkSize] = std::move(item);
  }

  /// Calls `visit(slot, item)` for every item, in slot order.
  template <class Visit>
  void for_each(Visit&& visit) const {
    for (Slot slot = 0; slot < capacity(); ++slot) {
      if (const T* item = get(slot)) visit(slot, *item);
    }
  }

  /// Calls `visit(slot, before, now)` for every slot that differs; either item may be null.
  template <class Visit>
  void for_each_change(const SlotTable& before, Visit&& visit) const {
    for (Slot first = 0; first < std::max(capacity_, before.capacity_);) {
      if (page_at(first) == before.page_at(first)) {
        first += kPageSize;
        continue;
      }
      const Chunk* old_chunk = before.chunk_at(first);
      const Chunk* new_chunk = chunk_at(first);
      for (Slot i = 0; i < kChunkSize && old_chunk != new_chunk; ++i) {
        const T* old_item = old_chunk != nullptr ? (*old_chunk)[i].get() : nullptr;
        const T* new_item = new_chunk != nullptr ? (*new_chunk)[i].get() : nullptr;
        if (old_item != new_item) visit(first + i, old_item, new_item);
      }
      first += kChunkSize;
    }
  }

 private:
  static constexpr Slot kChunkSize = 32;
  static constexpr Slot kPageSize = 64 * kChunkSize;
  using Chunk = std::array<Item, kChunkSize>;
  using Page = std::array<std::shared_ptr<Chunk>, kPageSize / kChunkSize>;

  template <class Block>
  static Block& unshared(std::shared_ptr<Block>& block) {
    if (!block) block = std::make_shared<Block>();
    if (block.use_count() > 1) block = std::make_shared<Block>(*block);
    return *block;
  }

  const Page* page_at(Slot slot) const {
    return slot / kPageSize < pages_.size() ? pages_[slot / kPageSize].get() : nullptr;
  }

  const Chunk* chunk_at(Slot slot) const {
    const Page* page = page_at(slot);
    return page != nullptr ? (*page)[slot % kPageSize / kChunkSize].get() : nullptr;
  }

  std::vector<std::shared_ptr<Page>> pages_;
  Slot capacity_ = 0;
};

}  // namespace oriel
