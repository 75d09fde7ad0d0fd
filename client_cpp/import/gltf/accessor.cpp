#include "client_cpp/import/gltf/accessor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <limits>

#include "protocol/buffer.hpp"
#include "protocol/checks.hpp"

namespace oriel::gltf {
namespace {

/// For an accessor of zeros, which costs memory that no bytes in the file vouch for.
constexpr std::size_t kMaxRowsWithoutView = std::size_t{1} << 23;

/// Calls `visit` with a zero of the component's type.
template <class Visitor>
auto with_type(const Accessor& accessor, Visitor visit) {
  switch (accessor.component_type) {
    case TINYGLTF_COMPONENT_TYPE_BYTE:
      return visit(std::int8_t{});
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
      return visit(std::uint8_t{});
    case TINYGLTF_COMPONENT_TYPE_SHORT:
      return visit(std::int16_t{});
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
      return visit(std::uint16_t{});
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT:
      return visit(std::uint32_t{});
    case TINYGLTF_COMPONENT_TYPE_FLOAT:
      return visit(float{});
    default:
      damaged(accessor.place, fmt::format("{} is no componentType", accessor.component_type));
  }
}

std::size_t row_size(const Accessor& accessor) {
  return accessor.components * with_type(accessor, [](auto zero) { return sizeof zero; });
}

template <class T>
T component(const Accessor& accessor, std::size_t row, std::size_t column) {
  T value;
  std::memcpy(&value, accessor.bytes.data() + row * accessor.stride + column * sizeof(T),
              sizeof(T));
  return value;
}

template <class T>
float to_float(T value, bool normalized) {
  const auto number = static_cast<float>(value);
  if (std::is_floating_point_v<T> || !normalized) return number;
  return std::max(number / static_cast<float>(std::numeric_limits<T>::max()), -1.0F);
}

bool is_packed(const Accessor& accessor, int component_type) {
  return accessor.component_type == component_type && accessor.stride == 4 * accessor.components &&
         reinterpret_cast<std::uintptr_t>(accessor.bytes.data()) % 4 == 0;
}

/// Gives an accessor its part of a view. A stride of 0 is that of packed rows.
void attach(Accessor& accessor, const Bytes& view, std::size_t offset, std::size_t stride) {
  const std::size_t row = row_size(accessor);
  accessor.stride = stride == 0 ? row : stride;
  if (accessor.stride < row) {
    damaged(accessor.place, fmt::format("has rows of {} bytes, but a stride of {}", row, stride));
  }
  const std::size_t size = accessor.count == 0 ? 0 : (accessor.count - 1) * accessor.stride + row;
  accessor.bytes = part_of(view, offset, size, accessor.place, "its buffer view");
}

void apply_sparse(const tinygltf::Accessor& source, const Views& views, std::size_t row,
                  const Accessor& accessor, std::byte* rows) {
  const auto& sparse = source.sparse;
  Accessor targets{.place = accessor.place + ".sparse.indices",
                   .count = static_cast<std::size_t>(sparse.count),
                   .components = 1,
                   .component_type = sparse.indices.componentType};
  attach(targets, views[sparse.indices.bufferView], sparse.indices.byteOffset, 0);
  const Bytes values =
      part_of(views[sparse.values.bufferView], sparse.values.byteOffset, targets.count * row,
              accessor.place + ".sparse.values", "its buffer view");
  const std::byte* value = values.data();
  for (const std::uint32_t target : targets.indices()) {
    if (target >= accessor.count) {
      damaged(targets.place, fmt::format("has {}, but there are {} rows", target, accessor.count));
    }
    std::memcpy(rows + target * row, value, row);
    value += row;
  }
}

}  // namespace

Array<float> Accessor::floats(std::size_t width, const Rows& rows, std::size_t least_width) const {
  if (components > width || components < (least_width == 0 ? width : least_width)) {
    damaged(place, fmt::format("has rows of {} numbers; expected {}", components, width));
  }
  if (!rows && components == width && is_packed(*this, TINYGLTF_COMPONENT_TYPE_FLOAT)) {
    return bytes.as<float>();
  }
  const std::size_t row_count = rows ? rows->size() : count;
  Buffer<float> numbers(row_count * width);
  with_type(*this, [&]<class T>(T /*zero*/) {
    float* out = numbers.data();
    for (std::size_t i = 0; i < row_count; ++i) {
      const std::size_t row = rows ? (*rows)[i] : i;
      for (std::size_t column = 0; column < width; ++column) {
        *out++ = column < components ? to_float(component<T>(*this, row, column), normalized) : 1;
      }
    }
  });
  return std::move(numbers).freeze();
}

Array<std::uint32_t> Accessor::indices() const {
  if (components != 1) damaged(place, "is used for indices, but is not SCALAR");
  if (is_packed(*this, TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT)) return bytes.as<std::uint32_t>();
  Buffer<std::uint32_t> numbers(count);
  with_type(*this, [&]<class T>(T /*zero*/) {
    if constexpr (std::is_unsigned_v<T>) {
      for (std::size_t row = 0; row < count; ++row) numbers[row] = component<T>(*this, row, 0);
    } else {
      damaged(place, "is used for indices, but is not of unsigned integers");
    }
  });
  return std::move(numbers).freeze();
}

Accessor load_accessor(const Document& document, const Views& views, std::size_t index) {
  const tinygltf::Accessor& source = document.accessors[index];
  Accessor accessor{
      .place = place_of("accessors", index),
      .count = source.count,
      .components = static_cast<std::size_t>(tinygltf::GetNumComponentsInType(source.type)),
      .component_type = source.componentType,
      .normalized = source.normalized};
  const bool has_view = source.bufferView >= 0;
  if (has_view) {
    attach(accessor, views[source.bufferView], source.byteOffset,
           document.bufferViews[source.bufferView].byteStride);
    if (!source.sparse.isSparse) return accessor;
  } else {
    check_limit(accessor.count, kMaxRowsWithoutView, "rows without a buffer view",
                accessor.place.c_str());
  }

  const std::size_t row = row_size(accessor);
  std::vector<std::byte> rows(accessor.count * row);
  for (std::size_t i = 0; has_view && i < accessor.count; ++i) {
    std::memcpy(&rows[i * row], accessor.bytes.data() + i * accessor.stride, row);
  }
  if (source.sparse.isSparse) apply_sparse(source, views, row, accessor, rows.data());
  attach(accessor, Bytes(std::move(rows)), 0, 0);
  return accessor;
}

}  // namespace oriel::gltf
