#include "client_cpp/viewer/cards.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "protocol/typesetter/typesetter.hpp"

namespace oriel::viewer {
namespace {

// The browser viewer's colours.
constexpr glm::vec4 kPanel = glm::vec4(0.082F, 0.094F, 0.114F, 1) * 0.92F;
constexpr glm::vec4 kText(0.89F, 0.9F, 0.92F, 1);
constexpr glm::vec4 kMuted(0.6F, 0.63F, 0.69F, 1);
constexpr glm::vec4 kAccent(0.42F, 0.71F, 1, 1);
constexpr glm::vec4 kWarning(0.95F, 0.75F, 0.39F, 1);

constexpr double kEm = 13;
constexpr int kLeastEm = 8;

struct Run {
  const TextBlock* text;
  glm::ivec2 corner;
  glm::vec4 color;
};

struct Layout {
  glm::ivec2 size{};
  std::vector<Run> runs;
};

Layout lay_out(const Card& card, int em, Typesetter& typesetter) {
  int values = 0;
  for (const Row& row : card.rows) {
    if (!row.value.empty()) values = std::max(values, typesetter.set(row.label, em).size.x + em);
  }
  const glm::ivec2 padding(em, em * 5 / 8);
  Layout layout;
  int y = padding.y;
  const auto add = [&](const std::string& text, int x, const glm::vec4& color) {
    const TextBlock& block = typesetter.set(text, em);
    layout.runs.push_back({&block, {padding.x + x, y + em / 8}, color});
    layout.size.x = std::max(layout.size.x, x + block.size.x + 2 * padding.x);
  };
  for (const Row& row : card.rows) {
    const glm::vec4 color = row.tone == Tone::plain    ? kText
                            : row.tone == Tone::accent ? kAccent
                                                       : kWarning;
    add(row.label, 0, row.value.empty() ? color : kMuted);
    if (!row.value.empty()) add(row.value, values, color);
    y += row == Row{} ? em / 2 : em * 3 / 2;
  }
  layout.size.y = y + padding.y;
  return layout;
}

Bitmap rounded_panel(glm::ivec2 size, float radius) {
  Bitmap panel{.size = size};
  const glm::vec2 half = glm::vec2(size) / 2.0F;
  for (int y = 0; y < size.y; ++y) {
    for (int x = 0; x < size.x; ++x) {
      const glm::vec2 past = glm::abs(glm::vec2(x, y) + 0.5F - half) - (half - radius);
      const float inside = radius + 0.5F - glm::length(glm::max(past, 0.0F));
      panel.pixels.push_back(kPanel * std::clamp(inside, 0.0F, 1.0F));
    }
  }
  return panel;
}

}  // namespace

Bitmap paint(const Card& card, double scale, glm::ivec2 room, Typesetter& typesetter) {
  typesetter.trim();
  auto em = static_cast<int>(std::lround(kEm * std::clamp(scale, 1.0, 8.0)));
  Layout layout = lay_out(card, em, typesetter);
  while (em > kLeastEm && (layout.size.x > room.x || layout.size.y > room.y)) {
    layout = lay_out(card, --em, typesetter);
  }
  Bitmap bitmap = rounded_panel(glm::min(layout.size, room), static_cast<float>(em) / 2);
  for (const Run& run : layout.runs) {
    for (const PlacedGlyph& glyph : run.text->glyphs) {
      const glm::ivec2 corner = run.corner + glyph.corner;
      const glm::ivec2 first = glm::max(-corner, 0);
      const glm::ivec2 end = glm::min(glyph.size, bitmap.size - corner);
      for (int y = first.y; y < end.y; ++y) {
        for (int x = first.x; x < end.x; ++x) {
          const std::uint32_t ink = typesetter.atlas()[glyph.first + y * glyph.size.x + x] & 0xFF;
          glm::vec4& pixel = bitmap.pixels[(corner.y + y) * bitmap.size.x + corner.x + x];
          pixel = glm::mix(pixel, run.color, static_cast<float>(ink) / 255);
        }
      }
    }
  }
  return bitmap;
}

}  // namespace oriel::viewer
