#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace oriel {

enum class PlyType : std::uint8_t { i8, u8, i16, u16, i32, u32, f32, f64 };

struct PlyProperty {
  std::string name;
  PlyType type = PlyType::f32;
  /// For a list, the type of its length.
  std::optional<PlyType> length;
};

struct PlyElement {
  std::string name;
  /// No more than the file has room for.
  std::size_t count = 0;
  std::vector<PlyProperty> properties;

  /// The index of the first property with one of these names.
  std::optional<std::size_t> find(std::initializer_list<std::string_view> names) const;
};

/// The rows of a PLY file, text or binary, in the file's order. Throws where it is damaged.
class PlyRows {
 public:
  explicit PlyRows(std::string_view content);

  const std::vector<PlyElement>& elements() const { return elements_; }
  /// From MeshLab's "comment TextureFile NAME".
  const std::vector<std::string>& textures() const { return textures_; }

  /// Reads row `row` of `element`, which must be the next in the file.
  void read(const PlyElement& element, std::size_t row);
  /// Of the row that was read last.
  std::span<const double> list(std::size_t property) const {
    return std::span(values_).subspan(starts_[property], starts_[property + 1] - starts_[property]);
  }
  double number(std::size_t property) const {
    return starts_[property] == starts_[property + 1] ? 0 : values_[starts_[property]];
  }
  /// Throws if there is more after the last row than the header accounts for.
  void expect_end() const;

 private:
  enum class Format : std::uint8_t { text, little_endian, big_endian };

  void read_header_line(std::string_view keyword, std::string_view rest);
  std::optional<double> take(PlyType type, std::string_view& line);

  std::string_view rest_;
  std::optional<Format> format_;
  std::vector<PlyElement> elements_;
  std::vector<std::string> textures_;
  std::vector<double> values_;
  std::vector<std::size_t> starts_;
};

}  // namespace oriel
