// The text that floats over the picture.
#pragma once

#include <cstdint>
#include <glm/vec2.hpp>
#include <glm/vec4.hpp>
#include <string>
#include <vector>

namespace oriel {
class Typesetter;
}

namespace oriel::viewer {

enum class Tone : std::uint8_t { plain, accent, warning };

/// With a `value`, the label is dimmer and the values line up. An empty row is a gap.
struct Row {
  std::string label;
  std::string value;
  Tone tone = Tone::plain;

  bool operator==(const Row&) const = default;
};

struct Card {
  /// From (0, 0), the window's top left, to (1, 1).
  glm::dvec2 anchor{};
  std::vector<Row> rows;

  bool operator==(const Card&) const = default;
};

struct Bitmap {
  glm::ivec2 size{};
  /// Display values from the top row, with premultiplied alpha.
  std::vector<glm::vec4> pixels;
};

/// `scale` is the screen's pixels in a nominal one. The text shrinks to fit `room`, within reason.
Bitmap paint(const Card& card, double scale, glm::ivec2 room, Typesetter& typesetter);

}  // namespace oriel::viewer
