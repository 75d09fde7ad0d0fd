#pragma once

#include <vector>

#include "protocol/slot_table.hpp"
#include "renderer/gl/buffer.hpp"
#include "renderer/shared_glsl.hpp"

namespace oriel {

/// One scene's style records, on the CPU and on the device. A node's has the number of its slot.
class StyleTable {
 public:
  void set(Slot slot, const glsl::StyleRecord& record) {
    if (slot >= records_.size()) records_.resize(slot + 1);
    records_[slot] = record;
    first_changed_ = std::min<std::size_t>(first_changed_, slot);
    end_changed_ = std::max<std::size_t>(end_changed_, slot + 1);
  }

  /// Sends what was set since the last time.
  void upload() {
    buffer_.reserve(std::span(records_).size_bytes(), true);
    if (end_changed_ == 0) return;
    buffer_.write(first_changed_,
                  std::span(records_).subspan(first_changed_, end_changed_ - first_changed_));
    first_changed_ = kNoSlot;
    end_changed_ = 0;
  }

  const glsl::StyleRecord& operator[](Slot slot) const { return records_[slot]; }
  void bind() const { buffer_.bind_storage(glsl::kStyleStorage); }

 private:
  std::vector<glsl::StyleRecord> records_;
  std::size_t first_changed_ = kNoSlot;
  std::size_t end_changed_ = 0;
  gl::Buffer buffer_{"styles"};
};

}  // namespace oriel
