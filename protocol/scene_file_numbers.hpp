// The numbers and arrays of a scene file. These throw `JsonError`.
#pragma once

#include <fmt/core.h>

#include <cmath>
#include <limits>
#include <optional>

#include "protocol/array.hpp"
#include "protocol/json.hpp"

namespace oriel::scene_file {

template <class T>
T number_of(const Json& json) {
  const double number = json.number();
  if constexpr (std::is_integral_v<T>) {
    constexpr T kLow = std::numeric_limits<T>::min();
    constexpr T kHigh = std::numeric_limits<T>::max();
    if (number != std::trunc(number) || number < kLow || number > kHigh) {
      json.fail(fmt::format("expected a whole number from {} to {}", kLow, kHigh),
                ErrorCode::out_of_range);
    }
  }
  return static_cast<T>(number);
}

/// One row, or a list of rows, as flat numbers; none if `json` is null. With `alpha`, a row may
/// leave out its last number.
template <class T>
std::vector<T> rows_of(const Json* json, std::size_t width, std::optional<T> alpha = {}) {
  std::vector<T> numbers;
  if (json == nullptr) return numbers;
  const auto add_row = [&](const Json& row) {
    if (width == 1) return numbers.push_back(number_of<T>(row));
    const auto* items = row.get<Json::List>();
    const std::size_t size = items != nullptr ? items->size() : 0;
    if (size != width && !(alpha && size == width - 1)) {
      row.fail(fmt::format("expected a list of {}{} numbers", alpha ? "3 or " : "", width));
    }
    for (const Json& item : *items) numbers.push_back(number_of<T>(item));
    if (size != width) numbers.push_back(alpha.value_or(0));
  };
  const auto* list = json->get<Json::List>();
  if (list != nullptr && !list->empty() && (width == 1 || list->front().get<Json::List>())) {
    for (const Json& row : *list) add_row(row);
  } else {
    add_row(*json);
  }
  return numbers;
}

template <class T>
Array<T> array_of(const Json* json, std::size_t width, std::optional<T> alpha = {}) {
  return json != nullptr ? Array(rows_of<T>(json, width, alpha)) : Array<T>();
}

inline const Json& required(const Json& object, std::string_view key) {
  const Json* value = object.find(key);
  if (value == nullptr) object.fail(fmt::format("needs \"{}\"", key));
  return *value;
}

/// `width` numbers, or one for them all.
inline std::vector<float> extents_of(const Json& json, std::size_t width) {
  if (json.get<double>() != nullptr) return std::vector(width, number_of<float>(json));
  std::vector<float> numbers = rows_of<float>(&json, width);
  if (numbers.size() != width) json.fail(fmt::format("expected {} numbers", width));
  return numbers;
}

}  // namespace oriel::scene_file
