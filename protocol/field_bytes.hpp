#pragma once

#include <cstddef>

#include "protocol/field_table.hpp"

namespace oriel {

// A field has the same bytes in its plain struct as on the wire, except for a texture, which is
// its hash on the wire.

struct FieldLayout {
  std::size_t size = 0;
  std::size_t alignment = 0;
};

FieldLayout layout_of(FieldType type);

/// `value` is set and `checked`.
void store_value(const Field& field, const Value& value, void* bytes);

/// Any bytes give a value, which `checked` may then refuse. A texture has only its hash.
Value load_value(const Field& field, const void* bytes);

}  // namespace oriel
