#include "client_cpp/color/cube_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/vec3.hpp>
#include <string_view>
#include <vector>

#include "client_cpp/import/files.hpp"
#include "client_cpp/import/mesh_text.hpp"
#include "protocol/error.hpp"
#include "protocol/text.hpp"

namespace oriel::inline client {
namespace {

/// Its squares side by side then fill the widest texture. A larger table is resampled.
constexpr int kLargestSide = 128;

/// One of a file's tables. Red changes fastest.
struct Table {
  /// 0 if the file has none of this kind.
  int size = 0;
  glm::vec3 low{0};
  glm::vec3 high{1};
  std::vector<glm::vec3> entries;

  /// The entry before a colour, on each axis, and how far it is toward the next.
  std::pair<glm::ivec3, glm::vec3> locate(glm::vec3 color) const {
    const glm::vec3 at = glm::clamp((color - low) / (high - low), 0.0F, 1.0F) * (size - 1.0F);
    const glm::ivec3 before = glm::min(glm::ivec3(at), size - 2);
    return {before, at - glm::vec3(before)};
  }
};

glm::vec3 through_curves(const Table& curves, glm::vec3 color) {
  if (curves.size == 0) return color;
  const auto [before, beyond] = curves.locate(color);
  for (int i = 0; i < 3; ++i) {
    color[i] = glm::mix(curves.entries[before[i]][i], curves.entries[before[i] + 1][i], beyond[i]);
  }
  return color;
}

glm::vec3 through_cube(const Table& cube, glm::vec3 color) {
  if (cube.size == 0) return color;
  const auto [before, beyond] = cube.locate(color);
  glm::vec3 sum(0);
  for (int corner = 0; corner < 8; ++corner) {
    const glm::ivec3 step(corner & 1, corner >> 1 & 1, corner >> 2);
    const glm::ivec3 at = before + step;
    const glm::vec3 weights = glm::mix(1.0F - beyond, beyond, glm::vec3(step));
    sum += weights.x * weights.y * weights.z *
           cube.entries[(at.z * cube.size + at.y) * cube.size + at.x];
  }
  return sum;
}

/// Reads Adobe's format, and Resolve's, which may have curves before its cube.
class CubeReader {
 public:
  explicit CubeReader(const std::filesystem::path& path) : name_(printable(path.string(), 1024)) {
    const Bytes bytes = read_file(path);
    for (std::string_view text = without_bom(as_text(bytes)); !text.empty();) {
      ++line_number_;
      const std::string_view line = take_line(text);
      rest_ = line.substr(0, line.find('#'));
      read_line();
    }
    if (curves.size + cube.size == 0) refuse("has no LUT_3D_SIZE or LUT_1D_SIZE");
    if (entries_ != expected()) {
      refuse(fmt::format("ends after {} of its {} entries", entries_, expected()));
    }
  }

  Table curves;
  Table cube;

 private:
  [[noreturn]] void refuse(const std::string& reason) const {
    throw Error(ErrorCode::malformed, name_, fmt::format("line {}: {}", line_number_, reason));
  }

  int expected() const { return curves.size + cube.size * cube.size * cube.size; }

  std::string_view next_word() { return take_word(rest_); }

  float number(std::string_view word) const {
    const double value = to_number<double>(word).value_or(NAN);
    if (!(std::abs(value) < 1e30)) refuse("expected a number, not " + in_quotes(word));
    return static_cast<float>(value);
  }

  glm::vec3 color(std::string_view first) {
    return glm::vec3{number(first), number(next_word()), number(next_word())};
  }

  int size(int most) {
    const float value = number(next_word());
    if (entries_ > 0) refuse("a size must come before the entries");
    if (value < 2 || value > static_cast<float>(most) || value != std::floor(value)) {
      refuse(fmt::format("the size must be a whole number from 2 to {}", most));
    }
    return static_cast<int>(value);
  }

  void read_line() {
    const std::string_view word = next_word();
    if (word == "LUT_1D_SIZE") {
      curves.size = size(65536);
    } else if (word == "LUT_3D_SIZE") {
      cube.size = size(256);
    } else if (word == "DOMAIN_MIN") {
      curves.low = cube.low = color(next_word());
    } else if (word == "DOMAIN_MAX") {
      curves.high = cube.high = color(next_word());
    } else if (word == "LUT_1D_INPUT_RANGE" || word == "LUT_3D_INPUT_RANGE") {
      Table& table = word[4] == '1' ? curves : cube;
      table.low = glm::vec3(number(next_word()));
      table.high = glm::vec3(number(next_word()));
    } else if (!word.empty() && (entries_ > 0 || word[0] < 'A' || word[0] > 'Z')) {
      // Other keywords, such as TITLE, say nothing about the table.
      read_entry(word);
    }
  }

  void read_entry(std::string_view first) {
    if (expected() == 0) refuse("expected LUT_3D_SIZE or LUT_1D_SIZE, not " + in_quotes(first));
    if (entries_ == expected()) refuse(fmt::format("has more than its {} entries", expected()));
    Table& table = entries_++ < curves.size ? curves : cube;
    const glm::vec3 extent = table.high - table.low;
    if (std::min({extent.x, extent.y, extent.z}) <= 0) refuse("the domain is empty");
    table.entries.push_back(color(first));
    if (!next_word().empty()) refuse("expected three numbers");
  }

  std::string name_;
  int line_number_ = 0;
  int entries_ = 0;
  std::string_view rest_;
};

}  // namespace

TexturePtr read_cube(const std::filesystem::path& path) {
  const CubeReader file(path);
  const bool plain =
      file.curves.size == 0 && file.cube.low == glm::vec3(0) && file.cube.high == glm::vec3(1);
  const int side = plain ? std::min(file.cube.size, kLargestSide) : 65;
  std::vector<float> texels;
  for (int green = 0; green < side; ++green) {
    for (int column = 0; column < side * side; ++column) {
      const glm::vec3 input =
          glm::vec3(glm::ivec3(column % side, green, column / side)) / (side - 1.0F);
      const glm::vec3 output =
          glm::clamp(through_cube(file.cube, through_curves(file.curves, input)), 0.0F, 1.0F);
      texels.insert(texels.end(), {output.r, output.g, output.b});
    }
  }
  return make_texture({.width = static_cast<std::uint32_t>(side * side),
                       .height = static_cast<std::uint32_t>(side),
                       .radiance = Array(std::move(texels))});
}

}  // namespace oriel::inline client
