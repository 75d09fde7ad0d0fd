#pragma once

#include <cstring>
#include <glm/vec4.hpp>
#include <vector>

namespace oriel {

/// Part of the lighting table.
using LightingTexels = std::vector<glm::uvec4>;

/// Overwrites the texels from `first` on.
template <class Record>
void write_record(LightingTexels& texels, std::size_t first, const Record& record) {
  static_assert(sizeof(Record) % sizeof(glm::uvec4) == 0);
  std::memcpy(static_cast<void*>(&texels[first]), &record, sizeof record);
}

template <class Record>
void append_record(LightingTexels& texels, const Record& record) {
  const std::size_t first = texels.size();
  texels.resize(first + sizeof(Record) / sizeof(glm::uvec4));
  write_record(texels, first, record);
}

}  // namespace oriel
