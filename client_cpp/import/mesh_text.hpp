#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "protocol/error.hpp"
#include "protocol/parsing.hpp"

// Lines, words and numbers of text formats. Inline, since a large mesh has millions of each.

namespace oriel {

inline bool is_space(char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); }

/// Takes the first word off `text`; empty at the end.
inline std::string_view take_word(std::string_view& text) {
  std::size_t first = 0;
  while (first < text.size() && is_space(text[first])) ++first;
  std::size_t end = first;
  while (end < text.size() && !is_space(text[end])) ++end;
  const std::string_view word = text.substr(first, end - first);
  text.remove_prefix(end);
  return word;
}

/// Takes the first line off `text`, with its LF, CRLF or CR.
inline std::string_view take_line(std::string_view& text) {
  std::size_t end = 0;
  while (end < text.size() && text[end] != '\n' && text[end] != '\r') ++end;
  const std::string_view line = text.substr(0, end);
  text.remove_prefix(end);
  if (text.starts_with('\r')) text.remove_prefix(1);
  if (text.starts_with('\n')) text.remove_prefix(1);
  return line;
}

/// None unless the whole word is one, whatever the locale.
template <class T>
std::optional<T> to_number(std::string_view word) {
  return parse_number<T>(word.substr(word.starts_with('+') ? 1 : 0));
}

/// The caller adds the file's name.
[[noreturn]] inline void throw_malformed(std::string reason) {
  throw Error(ErrorCode::malformed, "", std::move(reason));
}

}  // namespace oriel
