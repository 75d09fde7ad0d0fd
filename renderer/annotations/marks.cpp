#include "renderer/annotations/marks.hpp"

#include <algorithm>
#include <glm/gtc/color_space.hpp>
#include <glm/gtc/packing.hpp>

namespace oriel {
namespace {

/// Text that lies deeper than this cannot be read, and would cost every pixel of its tile.
constexpr std::uint32_t kMostInTile = 96;

}  // namespace

std::uint32_t display_bytes(const glm::vec4& linear) {
  return glm::packUnorm4x8(glm::convertLinearToSRGB(linear, 2.4F));
}

void Marks::start(const Rectangle& strip) {
  strip_ = strip;
  tiles_ = (strip.size + glsl::kMarkTile - 1) / glsl::kMarkTile;
  marks_.clear();
}

void Marks::add_rectangle(const Rectangle& rectangle, std::uint32_t color) {
  const glm::ivec2 low = glm::max(rectangle.corner, strip_.corner);
  const glm::ivec2 high = glm::min(rectangle.corner + rectangle.size, strip_.corner + strip_.size);
  if (high.x <= low.x || high.y <= low.y) return;
  add({low, high - low},
      {.glyph = glsl::kNoGlyph, .color = color, .group = ++groups_, .depth = kNeverHidden});
}

void Marks::add_text(const TextBlock& text, glm::ivec2 corner, glsl::Mark look) {
  look.group = ++groups_;
  for (const PlacedGlyph& glyph : text.glyphs) {
    look.glyph = glyph.first;
    add({corner + glyph.corner, glyph.size}, look);
  }
}

void Marks::add(Rectangle rectangle, glsl::Mark mark) {
  if (full() || !rectangle.overlaps(strip_)) return;
  mark.corner = glm::packInt2x16(glm::i16vec2(rectangle.corner - strip_.corner));
  mark.size = glm::packUint2x16(glm::u16vec2(rectangle.size));
  marks_.push_back(mark);
}

template <class Visit>
void Marks::for_each_tile(const glsl::Mark& mark, Visit visit) const {
  const glm::ivec2 corner(static_cast<std::int16_t>(mark.corner),
                          static_cast<std::int16_t>(mark.corner >> 16));
  const glm::ivec2 end = corner + glm::ivec2(mark.size & 0xffff, mark.size >> 16);
  const glm::ivec2 low = glm::max(corner, 0) / glsl::kMarkTile;
  const glm::ivec2 high = glm::min((end - 1) / glsl::kMarkTile, tiles_ - 1);
  for (int y = low.y; y <= high.y; ++y) {
    for (int x = low.x; x <= high.x; ++x) visit(y * tiles_.x + x);
  }
}

void Marks::append_tile_lists(std::vector<std::uint32_t>& lists, std::uint32_t first_texel) const {
  const std::size_t first = lists.size();
  const auto count = static_cast<std::size_t>(tiles_.x) * tiles_.y;
  std::vector<std::uint32_t> room(count);
  for (const glsl::Mark& mark : marks_) {
    for_each_tile(mark, [&](int tile) { room[tile] = std::min(room[tile] + 1, kMostInTile); });
  }
  lists.push_back(first + count + 1);
  for (const std::uint32_t entries : room) lists.push_back(lists.back() + entries);
  lists.resize(lists.back());
  for (const glsl::Mark& mark : marks_) {
    for_each_tile(mark, [&](int tile) {
      if (room[tile] != 0) lists[lists[first + tile + 1] - room[tile]--] = first_texel;
    });
    first_texel += sizeof mark / sizeof(glm::uvec4);
  }
}

}  // namespace oriel
