#include "client_cpp/import/mesh_ply_rows.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "client_cpp/import/mesh_text.hpp"
#include "client_cpp/import/texture_search.hpp"
#include "protocol/text.hpp"

namespace oriel {
namespace {

struct TypeRow {
  std::string_view name;
  std::string_view other_name;
  std::size_t bytes;
};

constexpr std::array<TypeRow, 8> kTypes{{{"char", "int8", 1},
                                         {"uchar", "uint8", 1},
                                         {"short", "int16", 2},
                                         {"ushort", "uint16", 2},
                                         {"int", "int32", 4},
                                         {"uint", "uint32", 4},
                                         {"float", "float32", 4},
                                         {"double", "float64", 8}}};

PlyType type_named(std::string_view name) {
  for (std::size_t i = 0; i < kTypes.size(); ++i) {
    if (name == kTypes[i].name || name == kTypes[i].other_name) return static_cast<PlyType>(i);
  }
  throw_malformed(fmt::format("its header has the unknown type {}", in_quotes(name)));
}

std::size_t size_of(PlyType type) { return kTypes[static_cast<std::size_t>(type)].bytes; }

template <class T>
double load(const char* from, bool swapped) {
  std::array<char, sizeof(T)> bytes{};
  std::memcpy(bytes.data(), from, sizeof(T));
  if (swapped) std::ranges::reverse(bytes);
  return std::bit_cast<T>(bytes);
}

}  // namespace

std::optional<std::size_t> PlyElement::find(std::initializer_list<std::string_view> names) const {
  for (std::size_t i = 0; i < properties.size(); ++i) {
    if (std::ranges::find(names, properties[i].name) != names.end()) return i;
  }
  return {};
}

PlyRows::PlyRows(std::string_view content) : rest_(without_bom(content)) {
  if (lower_case(take_word(rest_)) != "ply")
    throw_malformed("is not a PLY file in UTF-8 or binary");
  for (;;) {
    if (rest_.empty()) throw_malformed("is cut short: its header has no end_header");
    std::string_view line = take_line(rest_);
    const std::string_view keyword = take_word(line);
    if (keyword == "end_header") break;
    read_header_line(keyword, line);
  }
  if (!format_) throw_malformed("its header has no format");

  // A number in text takes a digit and, unless it is the last, a space.
  std::size_t room = rest_.size() + (format_ == Format::text ? 1 : 0);
  for (PlyElement& element : elements_) {
    std::size_t least = 0;
    for (const PlyProperty& property : element.properties) {
      least += format_ == Format::text ? 2 : size_of(property.length.value_or(property.type));
    }
    if (least == 0) element.count = 0;
    if (least != 0 && element.count > room / least) {
      throw_malformed(fmt::format("is cut short: it claims {} of {}, but holds {} at most",
                                  element.count, in_quotes(element.name), room / least));
    }
    room -= element.count * least;
  }
}

void PlyRows::read_header_line(std::string_view keyword, std::string_view rest) {
  const std::string_view word = take_word(rest);
  if (keyword == "format") {
    if (word == "ascii") format_ = Format::text;
    if (word == "binary_little_endian") format_ = Format::little_endian;
    if (word == "binary_big_endian") format_ = Format::big_endian;
    if (!format_) throw_malformed(fmt::format("has the unknown format {}", in_quotes(word)));
  } else if (keyword == "element") {
    const auto count = to_number<std::size_t>(take_word(rest));
    if (!count) throw_malformed(fmt::format("its header has no count of {}", in_quotes(word)));
    elements_.push_back({std::string(word), *count});
  } else if (keyword == "property") {
    if (elements_.empty()) throw_malformed("its header has a property before any element");
    PlyProperty& property = elements_.back().properties.emplace_back();
    if (word == "list") property.length = type_named(take_word(rest));
    property.type = type_named(word == "list" ? take_word(rest) : word);
    property.name = take_word(rest);
  } else if (keyword == "comment" && lower_case(word) == "texturefile") {
    textures_.emplace_back(trim(rest));
  }
}

std::optional<double> PlyRows::take(PlyType type, std::string_view& line) {
  if (format_ == Format::text) return to_number<double>(take_word(line));
  if (rest_.size() < size_of(type)) return {};
  const char* from = rest_.data();
  rest_.remove_prefix(size_of(type));
  const bool swapped = (format_ == Format::big_endian) != (std::endian::native == std::endian::big);
  switch (type) {
    case PlyType::i8:
      return load<std::int8_t>(from, swapped);
    case PlyType::u8:
      return load<std::uint8_t>(from, swapped);
    case PlyType::i16:
      return load<std::int16_t>(from, swapped);
    case PlyType::u16:
      return load<std::uint16_t>(from, swapped);
    case PlyType::i32:
      return load<std::int32_t>(from, swapped);
    case PlyType::u32:
      return load<std::uint32_t>(from, swapped);
    case PlyType::f32:
      return load<float>(from, swapped);
    case PlyType::f64:
      return load<double>(from, swapped);
  }
  return {};
}

void PlyRows::read(const PlyElement& element, std::size_t row) {
  std::string_view line;
  while (format_ == Format::text && line.empty() && !rest_.empty()) line = trim(take_line(rest_));
  const auto fail = [&] {
    throw_malformed(fmt::format("is damaged or cut short at {} {} of {}", printable(element.name),
                                row + 1, element.count));
  };
  const auto next = [&](PlyType type) {
    const std::optional<double> value = take(type, line);
    if (!value) fail();
    return *value;
  };
  values_.clear();
  starts_.assign(1, 0);
  for (const PlyProperty& property : element.properties) {
    const double length = property.length ? next(*property.length) : 1;
    if (!(length >= 0 && length <= static_cast<double>(rest_.size() + line.size()))) fail();
    for (auto left = static_cast<std::size_t>(length); left > 0; --left) {
      values_.push_back(next(property.type));
    }
    starts_.push_back(values_.size());
  }
  if (!line.empty()) fail();
}

void PlyRows::expect_end() const {
  if (trim(rest_).find_first_not_of('\0') == std::string_view::npos) return;
  throw_malformed(fmt::format("has {} bytes more than its header accounts for", rest_.size()));
}

}  // namespace oriel
