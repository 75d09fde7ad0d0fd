#include "protocol/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <vector>

#include "protocol/error.hpp"
#include "protocol/limits.hpp"

namespace oriel {
namespace {

/// Edits that turn one into the other, where letter case is free and swapping neighbours is one.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  const auto same = [](unsigned char x, unsigned char y) {
    return std::tolower(x) == std::tolower(y);
  };
  std::vector<std::size_t> older(b.size() + 1);
  std::vector<std::size_t> last(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older.swap(last);
    last.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t change = last[j - 1] + (same(a[i - 1], b[j - 1]) ? 0 : 1);
      row[j] = std::min({change, last[j] + 1, row[j - 1] + 1});
      if (i > 1 && j > 1 && same(a[i - 1], b[j - 2]) && same(a[i - 2], b[j - 1])) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
  }
  return row.back();
}

/// The bytes of the first character; 0 if it is a control character or not valid UTF-8.
std::size_t character_length(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return lead >= 0x20 && lead != 0x7F ? 1 : 0;
  const std::size_t length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
  if (lead < 0xC0 || lead > 0xF4 || text.size() < length) return 0;
  char32_t code = lead & (0x7FU >> length);
  for (std::size_t i = 1; i < length; ++i) {
    const auto next = static_cast<unsigned char>(text[i]);
    if ((next & 0xC0U) != 0x80) return 0;
    code = (code << 6U) | (next & 0x3FU);
  }
  // Below these lie overlong forms and, for two bytes, the C1 controls.
  const char32_t lowest = length == 2 ? 0xA0 : length == 3 ? 0x800 : 0x10000;
  const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
  return code >= lowest && code <= 0x10FFFF && !surrogate ? length : 0;
}

}  // namespace

std::string_view nearest_name(std::string_view name, std::span<const std::string_view> candidates) {
  if (name.empty()) return {};
  std::string_view best;
  std::size_t best_distance = std::max<std::size_t>(2, name.size() * 2 / 5) + 1;
  // A few milliseconds' worth: the daemon's other clients wait meanwhile.
  std::size_t cells_left = 1000000;
  for (const std::string_view candidate : candidates) {
    if (name.size() * candidate.size() > cells_left) break;
    cells_left -= name.size() * candidate.size();
    std::size_t distance = edit_distance(name, candidate);
    // A part of a name, as "exposure" is of "tone.exposure", is close however much it lacks.
    if (name.size() >= 3 && candidate.find(name) != std::string_view::npos) {
      distance = std::min<std::size_t>(distance, 2);
    }
    if (distance < best_distance) {
      best = candidate;
      best_distance = distance;
    }
  }
  return best;
}

std::string suggestion(std::string_view name, std::span<const std::string_view> candidates) {
  const std::string_view nearest = nearest_name(name, candidates);
  return nearest.empty() ? "" : fmt::format("; did you mean {}?", in_quotes(nearest));
}

std::string printable(std::string_view text, std::size_t limit) {
  std::string result;
  while (!text.empty()) {
    if (result.size() >= limit) return result + "...";
    const std::size_t length = character_length(text);
    result += length == 0 ? fmt::format("\\x{:02x}", static_cast<unsigned char>(text[0]))
                          : std::string(text.substr(0, length));
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return result;
}

std::string in_quotes(std::string_view text) { return '"' + printable(text) + '"'; }

void check_name(std::string_view name, std::string_view path) {
  if (name.empty()) throw Error(ErrorCode::invalid_argument, std::string(path), "is empty");
  if (name.size() > kMaxNameBytes) {
    throw Error(ErrorCode::limit_exceeded, std::string(path),
                fmt::format("has {} bytes; the limit is {}", name.size(), kMaxNameBytes));
  }
  for (std::string_view rest = name; !rest.empty();) {
    const std::size_t length = character_length(rest);
    if (length == 0) {
      throw Error(ErrorCode::invalid_argument, std::string(path),
                  in_quotes(name) + " has a control character or is not UTF-8");
    }
    rest.remove_prefix(length);
  }
}

}  // namespace oriel
