#include "protocol/field_bytes.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace oriel {
namespace {

static_assert(std::endian::native == std::endian::little, "the wire format is little-endian");

template <class T>
void store(void* bytes, T value, std::size_t index = 0) {
  std::memcpy(static_cast<std::byte*>(bytes) + index * sizeof(T), &value, sizeof(T));
}

template <class T>
T load(const void* bytes, std::size_t index = 0) {
  T value;
  std::memcpy(&value, static_cast<const std::byte*>(bytes) + index * sizeof(T), sizeof(T));
  return value;
}

}  // namespace

FieldLayout layout_of(FieldType type) {
  if (type == FieldType::boolean || type == FieldType::choice) return {1, 1};
  if (type == FieldType::texture) return {sizeof(Hash), 1};
  const std::size_t scalar = type == FieldType::vec3d ? 8 : 4;
  return {scalar * std::max<std::size_t>(component_count(type), 1), scalar};
}

void store_value(const Field& field, const Value& value, void* bytes) {
  switch (field.type) {
    case FieldType::boolean:
      return store(bytes, std::get<bool>(value.data));
    case FieldType::integer:
      return store(bytes, static_cast<std::int32_t>(std::get<double>(value.data)));
    case FieldType::real:
      return store(bytes, static_cast<float>(std::get<double>(value.data)));
    case FieldType::choice: {
      const auto found =
          std::find(field.choices.begin(), field.choices.end(), std::get<std::string>(value.data));
      return store(bytes, static_cast<std::uint8_t>(found - field.choices.begin()));
    }
    case FieldType::texture:
      return store(bytes, std::get<TexturePtr>(value.data)->hash);
    default: {
      const auto& numbers = std::get<Value::Numbers>(value.data);
      for (std::size_t i = 0; i < numbers.size(); ++i) {
        if (field.type == FieldType::vec3d) {
          store(bytes, numbers[i], i);
        } else {
          store(bytes, static_cast<float>(numbers[i]), i);
        }
      }
    }
  }
}

Value load_value(const Field& field, const void* bytes) {
  switch (field.type) {
    case FieldType::boolean:
      return load<std::uint8_t>(bytes) != 0;
    case FieldType::integer:
      return load<std::int32_t>(bytes);
    case FieldType::real:
      return load<float>(bytes);
    case FieldType::choice: {
      const auto index = load<std::uint8_t>(bytes);
      return index < field.choices.size() ? Value(std::string(field.choices[index])) : Value(index);
    }
    case FieldType::texture:
      return std::make_shared<const TextureData>(TextureData{.hash = load<Hash>(bytes)});
    default: {
      Value::Numbers numbers(component_count(field.type));
      for (std::size_t i = 0; i < numbers.size(); ++i) {
        numbers[i] =
            field.type == FieldType::vec3d ? load<double>(bytes, i) : load<float>(bytes, i);
      }
      return numbers;
    }
  }
}

}  // namespace oriel
