#pragma once

#include <concepts>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "protocol/resources.hpp"

namespace oriel {

/// The value of one field of the settings, a material or a light. An enum's value is its name.
/// `{}` and `std::nullopt` unset the field, so that the layer below shows through.
struct Value {
  using Numbers = std::vector<double>;
  std::variant<std::monostate, bool, double, std::string, Numbers, TexturePtr> data;

  // Implicit, so that a patch reads {{"preset", "high"}, {"sun.direction", {1, 0, -1}}}.
  // NOLINTBEGIN(google-explicit-constructor)
  Value() = default;
  Value(std::nullopt_t /*unset*/) {}
  template <class T>
    requires std::is_arithmetic_v<T>
  Value(T scalar)
      : data(static_cast<std::conditional_t<std::same_as<T, bool>, T, double>>(scalar)) {}
  Value(const char* name) : data(std::string(name)) {}
  Value(std::string name) : data(std::move(name)) {}
  Value(Numbers numbers) : data(std::move(numbers)) {}
  Value(double x, double y) : data(Numbers{x, y}) {}
  Value(double x, double y, double z) : data(Numbers{x, y, z}) {}
  Value(double x, double y, double z, double w) : data(Numbers{x, y, z, w}) {}
  Value(TexturePtr texture) {
    if (texture) data = std::move(texture);
  }
  // NOLINTEND(google-explicit-constructor)

  bool is_set() const { return data.index() != 0; }
  /// Null unless the value is of that type.
  template <class T>
  const T* get() const {
    return std::get_if<T>(&data);
  }
  bool operator==(const Value&) const = default;
};

/// Changes to some fields, by path: "tone.exposure" in the settings, "roughness" in a material.
using Patch = std::map<std::string, Value, std::less<>>;

}  // namespace oriel
