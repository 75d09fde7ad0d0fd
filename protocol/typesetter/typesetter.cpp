#include "protocol/typesetter/typesetter.hpp"

#include <stb_truetype.h>

#include <algorithm>
#include <bit>
#include <cmath>

extern "C" const unsigned char oriel_font_file[];

namespace oriel {
namespace {

/// Once the atlas has this many words, new glyphs are left out until the next `trim`.
constexpr std::size_t kMostAtlasWords = 16 << 20;
constexpr std::size_t kMostPlacedGlyphs = 1 << 20;
constexpr int kPhases = 4;

const stbtt_fontinfo* font() {
  static const stbtt_fontinfo parsed = [] {
    stbtt_fontinfo info{};
    stbtt_InitFont(&info, oriel_font_file, 0);
    return info;
  }();
  return &parsed;
}

float scale_for(int size) {
  return stbtt_ScaleForMappingEmToPixels(font(), static_cast<float>(size));
}

/// Unhinted text is crisp only if its level strokes lie on whole pixels, so it is stretched until
/// small letters are a whole number of them high.
float upward_scale_for(int size) {
  int top = 0;
  stbtt_GetCodepointBox(font(), 'x', nullptr, nullptr, nullptr, &top);
  return std::round(static_cast<float>(top) * scale_for(size)) / static_cast<float>(top);
}

int take_character(std::string_view& text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  const int length = std::max(std::countl_one(lead), 1);
  int character = length == 1 ? lead : lead & (0x7f >> length);
  for (int i = 1; i < length; ++i) character = character << 6 | (text[i] & 0x3f);
  text.remove_prefix(length);
  return character;
}

/// How much of the pixel lies within `radius` of the ink.
float halo_at(std::span<const unsigned char> ink, glm::ivec2 size, int x, int y, float radius) {
  const auto reach = static_cast<int>(std::ceil(radius));
  float halo = 0;
  for (int v = std::max(y - reach, 0); v <= std::min(y + reach, size.y - 1); ++v) {
    for (int u = std::max(x - reach, 0); u <= std::min(x + reach, size.x - 1); ++u) {
      const float cover = static_cast<float>(ink[v * size.x + u]) / 255;
      const float distance = std::sqrt(static_cast<float>((u - x) * (u - x) + (v - y) * (v - y)));
      halo = std::max(halo, std::min(radius + cover - distance, 3 * cover));
    }
  }
  return std::min(halo, 1.0F);
}

}  // namespace

const PlacedGlyph& Typesetter::glyph(int index, int size, int phase) {
  const auto [found, is_new] = glyphs_.try_emplace(index << 10 | size << 2 | phase);
  PlacedGlyph& placed = found->second;
  if (!is_new || atlas_.size() >= kMostAtlasWords || stbtt_IsGlyphEmpty(font(), index) != 0) {
    return placed;
  }
  const glm::vec2 scale(scale_for(size), upward_scale_for(size));
  const float shift = static_cast<float>(phase) / kPhases;
  const float radius = std::clamp(static_cast<float>(size) / 10, 1.4F, 3.0F);
  const auto margin = static_cast<int>(std::ceil(radius));
  glm::ivec2 low;
  glm::ivec2 high;
  stbtt_GetGlyphBitmapBoxSubpixel(font(), index, scale.x, scale.y, shift, 0, &low.x, &low.y,
                                  &high.x, &high.y);
  placed = {low - margin, high - low + 2 * margin, static_cast<std::uint32_t>(atlas_.size())};
  std::vector<unsigned char> ink(static_cast<std::size_t>(placed.size.x) * placed.size.y);
  stbtt_MakeGlyphBitmapSubpixel(font(), &ink[margin * placed.size.x + margin], high.x - low.x,
                                high.y - low.y, placed.size.x, scale.x, scale.y, shift, 0, index);
  for (int y = 0; y < placed.size.y; ++y) {
    for (int x = 0; x < placed.size.x; ++x) {
      // Display values are blended, which would make light strokes look thin.
      const float cover = std::pow(static_cast<float>(ink[y * placed.size.x + x]) / 255, 0.7F);
      const float halo = halo_at(ink, placed.size, x, y, radius);
      atlas_.push_back(std::lround(255 * cover) | std::lround(255 * halo) << 8);
    }
  }
  return placed;
}

const TextBlock& Typesetter::set(std::string_view text, int size) {
  const auto [found, is_new] =
      blocks_.try_emplace(std::string(1, static_cast<char>(size)).append(text));
  TextBlock& block = found->second;
  if (!is_new) return block;

  const float scale = scale_for(size);
  const int line_height = size + size / 4;
  int baseline = (line_height + size * 3 / 4) / 2;
  float pen = 0;
  block.size.y = line_height;
  for (int last = 0; !text.empty();) {
    const int character = take_character(text);
    if (character == '\n') {
      baseline += line_height;
      block.size.y += line_height;
      pen = 0;
      last = 0;
      continue;
    }
    const int index = stbtt_FindGlyphIndex(font(), character);
    if (last != 0)
      pen += scale * static_cast<float>(stbtt_GetGlyphKernAdvance(font(), last, index));
    const auto quarters = static_cast<int>(std::lround(std::max(pen, 0.0F) * kPhases));
    PlacedGlyph placed = glyph(index, size, quarters % kPhases);
    placed.corner += glm::ivec2(quarters / kPhases, baseline);
    if (placed.size.x != 0) block.glyphs.push_back(placed);
    int advance = 0;
    stbtt_GetGlyphHMetrics(font(), index, &advance, nullptr);
    pen += scale * static_cast<float>(advance);
    block.size.x = std::max(block.size.x, static_cast<int>(std::ceil(pen)));
    last = index;
  }
  placed_glyphs_ += block.glyphs.size() + 4;
  return block;
}

bool Typesetter::trim() {
  const bool full = atlas_.size() >= kMostAtlasWords;
  if (full) {
    atlas_ = {};
    glyphs_.clear();
  }
  if (full || placed_glyphs_ > kMostPlacedGlyphs) {
    blocks_.clear();
    placed_glyphs_ = 0;
  }
  return full;
}

}  // namespace oriel
