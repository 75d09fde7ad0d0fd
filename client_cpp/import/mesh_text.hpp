#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "client_cpp/import/import.hpp"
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

/// Counts the lines of a long text as they are taken, and reports how far that has come.
class TextLines {
 public:
  TextLines(std::string_view text, const ImportProgress& progress)
      : rest_(text), size_(text.size()), progress_(progress) {}

  bool at_end() const { return rest_.empty(); }
  /// Of the last that was taken, from 1.
  std::size_t number() const { return number_; }

  std::string_view take() {
    if (number_++ % kLinesBetweenReports == 0 && progress_) {
      progress_("meshes", 1 - static_cast<double>(rest_.size()) / static_cast<double>(size_));
    }
    return take_line(rest_);
  }

  [[noreturn]] void fail(const std::string& reason) const { fail_at(number_, reason); }
  [[noreturn]] static void fail_at(std::size_t number, const std::string& reason) {
    throw_malformed("line " + std::to_string(number) + ": " + reason);
  }

 private:
  static constexpr std::size_t kLinesBetweenReports = 1 << 16;

  std::string_view rest_;
  std::size_t size_;
  const ImportProgress& progress_;
  std::size_t number_ = 0;
};

}  // namespace oriel
