#include "renderer/effects/settings_block.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "protocol/field_bytes.hpp"

namespace oriel {

std::vector<std::byte> settings_block(const Settings& settings, float pixel_scale) {
  std::vector<std::byte> block;
  const auto append = [&](std::size_t size) {
    const std::size_t alignment = std::bit_ceil(size);
    block.resize((block.size() + alignment - 1) / alignment * alignment + size);
    return &block[block.size() - size];
  };
  Settings copy = settings;
  for (const Field& field : settings_fields().fields) {
    if (field.type == FieldType::texture || field.type == FieldType::vec3d ||
        field.type == FieldType::text) {
      continue;
    }
    void* member = field.member(&copy);
    if (field.unit == "pixels" && field.type == FieldType::real) {
      *static_cast<float*>(member) *= pixel_scale;
    } else if (field.unit == "pixels" && field.type == FieldType::integer) {
      int& pixels = *static_cast<int*>(member);
      pixels = static_cast<int>(std::ceil(static_cast<float>(pixels) * pixel_scale));
    }
    // A bool or an enum is the low byte of a word.
    const std::size_t size = layout_of(field.type).size;
    std::memcpy(append(std::max<std::size_t>(size, 4)), member, size);
  }
  append(16);
  return block;
}

}  // namespace oriel
