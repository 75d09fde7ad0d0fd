#pragma once

#include <cstddef>
#include <cstring>

#include "renderer/geometry/lanes.hpp"
#include "renderer/shared_glsl.hpp"

namespace oriel {

/// Row 0 is the centre and radius, and 2 to 4 are each an axis and a coordinate of the origin. A
/// record that is filled in number by number and then copied stalls the processor at every row.
inline void write_row(glsl::Instance& record, std::size_t row, Four values) {
  static_assert(offsetof(glsl::Instance, axis_x) == 2 * sizeof(Four));
  std::memcpy(reinterpret_cast<std::byte*>(&record) + row * sizeof values, &values, sizeof values);
}

}  // namespace oriel
