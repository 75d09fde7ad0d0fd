#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "protocol/error.hpp"

namespace oriel {

/// A JSON value that knows its place in the text. An object keeps its members' order.
struct Json {
  struct Member;
  using List = std::vector<Json>;
  using Object = std::vector<Member>;

  std::variant<std::monostate, bool, double, std::string, List, Object> data;
  /// In bytes. For a member's value, that of its key.
  std::size_t offset = 0;

  /// Null unless the value is of that type.
  template <class T>
  const T* get() const {
    return std::get_if<T>(&data);
  }

  // These throw a `JsonError` if the value is of another type.
  const Object& object() const;
  const List& list() const;
  const std::string& string() const;
  double number() const;
  bool boolean() const;

  /// Of an object; null if it has no such member.
  const Json* find(std::string_view key) const;
  /// Throws for a member that is not one of these, with the nearest that is.
  void allow_only(const std::vector<std::string_view>& keys) const;

  [[noreturn]] void fail(const std::string& reason,
                         ErrorCode code = ErrorCode::invalid_argument) const;
};

struct Json::Member {
  std::string key;
  Json value;
};

/// An error at a place in the text, which the caller turns into a line and a column.
struct JsonError : std::runtime_error {
  JsonError(ErrorCode its_code, std::size_t its_offset, const std::string& reason)
      : std::runtime_error(reason), code(its_code), offset(its_offset) {}

  ErrorCode code;
  std::size_t offset;
};

/// "LINE:COLUMN", both from 1, with columns in characters.
std::string position_of(std::string_view text, std::size_t offset);

/// Comments are allowed. Throws `JsonError` for bad syntax, a repeated key or deep nesting.
Json parse_json(std::string_view text);

}  // namespace oriel
