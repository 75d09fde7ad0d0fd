#pragma once

#include <vector>

#include "protocol/typesetter/typesetter.hpp"
#include "renderer/annotations/records.hpp"

namespace oriel {

/// As a mark's depth.
inline constexpr float kNeverHidden = -3e38F;

/// The sRGB bytes of a linear colour, and its alpha.
std::uint32_t display_bytes(const glm::vec4& linear);

/// Pixels, from the top left of a picture.
struct Rectangle {
  glm::ivec2 corner{};
  glm::ivec2 size{};

  bool overlaps(const Rectangle& other) const {
    return glm::all(glm::lessThan(corner, other.corner + other.size)) &&
           glm::all(glm::lessThan(other.corner, corner + size));
  }
};

/// The glyphs and rectangles of one strip of a picture. Each goes behind those added before it.
class Marks {
 public:
  /// Marks are placed in the whole picture, and kept where they touch `strip`.
  void start(const Rectangle& strip);

  void add_rectangle(const Rectangle& rectangle, std::uint32_t color);
  /// `look` has the colours, and says what hides it.
  void add_text(const TextBlock& text, glm::ivec2 corner, glsl::Mark look);

  /// Then no more are kept.
  bool full() const { return marks_.size() >= kMostMarks; }
  const std::vector<glsl::Mark>& all() const { return marks_; }
  int tile_columns() const { return tiles_.x; }

  /// Appends where each tile's list starts, and then the lists, which name each mark by its texel
  /// in a sheet that holds them all from `first_texel` on.
  void append_tile_lists(std::vector<std::uint32_t>& lists, std::uint32_t first_texel) const;

 private:
  static constexpr std::size_t kMostMarks = 1 << 17;

  void add(Rectangle rectangle, glsl::Mark mark);
  /// Calls `visit(tile)` for each that the mark touches.
  template <class Visit>
  void for_each_tile(const glsl::Mark& mark, Visit visit) const;

  Rectangle strip_;
  glm::ivec2 tiles_{};
  std::vector<glsl::Mark> marks_;
  std::uint32_t groups_ = 0;
};

}  // namespace oriel
