#pragma once

#include <concepts>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "protocol/json.hpp"

namespace oriel {

/// A boolean, a number, text, an optional or a range of these, as JSON.
template <class T>
Json to_json(const T& value) {
  if constexpr (std::same_as<T, Json>) {
    return value;
  } else if constexpr (std::same_as<T, bool>) {
    return {value};
  } else if constexpr (std::is_arithmetic_v<T>) {
    return {static_cast<double>(value)};
  } else if constexpr (std::convertible_to<T, std::string_view>) {
    return {std::string(value)};
  } else if constexpr (requires { value.has_value(); }) {
    return value ? to_json(*value) : Json{};
  } else {
    Json::List list;
    for (const auto& item : value) list.push_back(to_json(item));
    return {std::move(list)};
  }
}

/// Converts implicitly, so that an object reads {{"name", name}, {"count", 3}}.
struct JsonMember : Json::Member {
  template <class T>
  JsonMember(std::string_view its_key, const T& its_value)
      : Json::Member{std::string(its_key), to_json(its_value)} {}
};

Json json_object(std::initializer_list<JsonMember> members = {});
/// Adds members that the object does not have yet.
void add_members(Json& object, std::initializer_list<JsonMember> members);

/// On one line, unless `indent` is 0 or more. Whole numbers have no point, those that are not
/// finite are null, and bytes that are not UTF-8 are replaced.
std::string to_string(const Json& json, int indent = -1);

}  // namespace oriel
