#pragma once

#include <cstdint>
#include <glm/vec2.hpp>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace oriel {

/// A glyph's pixels, with room for its halo.
struct PlacedGlyph {
  glm::ivec2 corner{};
  glm::ivec2 size{};
  /// Where its rows start in the atlas.
  std::uint32_t first = 0;
};

/// Lines of text, in pixels from the top left of their box. Capitals are centred in a line.
struct TextBlock {
  glm::ivec2 size{};
  std::vector<PlacedGlyph> glyphs;
};

/// Sets text in the built-in font, from left to right, and draws each glyph at its first use.
class Typesetter {
 public:
  /// `text` is valid UTF-8, and `size` the font's em in pixels. The block lasts until `trim`.
  const TextBlock& set(std::string_view text, int size);

  /// A word for each pixel of each glyph: a byte of ink, then one of halo. It only grows, until
  /// `trim` returns true.
  std::span<const std::uint32_t> atlas() const { return atlas_; }

  /// Forgets what has grown too large.
  bool trim();

 private:
  /// `phase` is the quarters of a pixel by which it is moved to the right.
  const PlacedGlyph& glyph(int index, int size, int phase);

  std::vector<std::uint32_t> atlas_;
  std::unordered_map<std::uint32_t, PlacedGlyph> glyphs_;
  /// By their size, as one character, and their text.
  std::unordered_map<std::string, TextBlock> blocks_;
  std::size_t placed_glyphs_ = 0;
};

}  // namespace oriel
