#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

namespace oriel {

/// An index into a `SlotTable`. A removed item's slot may be used again.
using Slot = std::uint32_t;
inline constexpr Slot kNoSlot = ~Slot{0};

/// A sparse array of immutable items. A copy shares its chunks with the original until one is
/// written, so copying, and finding what differs, cost little more than the change.
template <class T>
class SlotTable {
 public:
  using Item = std::shared_ptr<const T>;

  /// One past the last slot that can hold an item.
  Slot capacity() const { return static_cast<Slot>(chunks_.size()) * kChunkSize; }

  /// Null for an empty slot, and for `kNoSlot`.
  const T* get(Slot slot) const {
    return slot < capacity() ? (*chunks_[slot / kChunkSize])[slot % kChunkSize].get() : nullptr;
  }

  /// A null item empties the slot.
  void set(Slot slot, Item item) {
    while (slot >= capacity()) chunks_.push_back(std::make_shared<Chunk>());
    auto& chunk = chunks_[slot / kChunkSize];
    if (chunk.use_count() > 1) chunk = std::make_shared<Chunk>(*chunk);
    (*chunk)[slot % kChunkSize] = std::move(item);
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
    for (Slot first = 0; first < capacity() || first < before.capacity(); first += kChunkSize) {
      const Slot chunk = first / kChunkSize;
      const bool in_both = first < capacity() && first < before.capacity();
      if (in_both && chunks_[chunk] == before.chunks_[chunk]) continue;
      for (Slot slot = first; slot < first + kChunkSize; ++slot) {
        if (get(slot) != before.get(slot)) visit(slot, before.get(slot), get(slot));
      }
    }
  }

 private:
  static constexpr Slot kChunkSize = 64;
  using Chunk = std::array<Item, kChunkSize>;

  std::vector<std::shared_ptr<Chunk>> chunks_;
};

}  // namespace oriel
