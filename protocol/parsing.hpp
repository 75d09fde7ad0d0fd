// Pieces for reading what people type.
#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace oriel {

inline std::string_view trim(std::string_view text, std::string_view junk = " \t\r\n") {
  const std::size_t first = text.find_first_not_of(junk);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(junk) - first + 1);
}

/// Editors on Windows start a UTF-8 file with this mark.
inline std::string_view without_bom(std::string_view text) {
  return text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

/// None unless all of the text is one number of that type, as `std::from_chars` reads it. An
/// integer may be given a base.
template <class Number>
std::optional<Number> parse_number(std::string_view text, auto... base) {
  Number number{};
  const char* const end = text.data() + text.size();
  const auto result = std::from_chars(text.data(), end, number, base...);
  if (result.ec != std::errc{} || result.ptr != end) return std::nullopt;
  return number;
}

}  // namespace oriel
