#include <fmt/core.h>

#include <cstdint>
#include <cstring>

#include "client_cpp/import/assimp_input.hpp"
#include "client_cpp/import/mesh_text.hpp"
#include "protocol/checks.hpp"
#include "protocol/limits.hpp"
#include "protocol/text.hpp"

namespace oriel {
namespace {

constexpr std::size_t kHeaderBytes = 84;
constexpr std::size_t kFaceBytes = 50;

/// One solid, in lower case, without the normals, which are often not even numbers.
std::string tidy_text(std::string_view text) {
  std::string out = "solid model\n";
  out.reserve(text.size());
  std::size_t line_number = 0;
  std::size_t corners = 0;
  std::size_t faces = 0;
  bool closed = false;
  const auto fail = [&](std::string_view reason) {
    throw_malformed(fmt::format("line {}: {}", line_number, reason));
  };
  while (!text.empty()) {
    ++line_number;
    std::string_view line = take_line(text);
    for (std::string word; !(word = lower_case(take_word(line))).empty();) {
      closed = word == "endsolid" || (word == "end" && lower_case(take_word(line)) == "solid");
      if (closed || word == "solid" || word == "color") break;
      if (word == "vertex") {
        out += corners++ == 0 ? "facet normal 0 0 1\nvertex" : "vertex";
        for (int axis = 0; axis < 3; ++axis) {
          const std::string_view number = take_word(line);
          if (!to_number<double>(number))
            fail("a vertex needs three numbers, not " + in_quotes(number));
          (out += ' ') += number;
        }
        out += '\n';
      } else if (word == "endfacet") {
        if (corners != 3) fail(fmt::format("a facet has {} vertices", corners));
        corners = 0;
        ++faces;
      } else if (word == "normal") {
        for (int axis = 0; axis < 3; ++axis) take_word(line);
      } else if (word != "facet" && word != "outer" && word != "loop" && word != "endloop") {
        fail(in_quotes(word) + " does not belong in an STL file");
      }
    }
  }
  if (!closed || corners != 0) fail("it is cut short: there is no endsolid");
  if (faces == 0) return "";
  check_limit(faces, kMaxMeshFaces, "triangles", "");
  return out + "endsolid model\n";
}

}  // namespace

AssimpInput prepare_stl(std::string_view content) {
  // Many binary files start with "solid" too, but their count's high byte is no letter, and their
  // first faces have zero bytes.
  const std::string_view head = content.substr(0, kHeaderBytes);
  std::string_view text = without_bom(content);
  const bool count_is_text =
      head.size() < kHeaderBytes || static_cast<unsigned char>(head.back()) >= '\t';
  if (count_is_text && content.substr(0, 512).find('\0') == std::string_view::npos &&
      lower_case(take_word(text).substr(0, 5)) == "solid") {
    return {.content = tidy_text(without_bom(content))};
  }

  if (head.size() < kHeaderBytes) throw_malformed("is too short for an STL file");
  std::uint32_t claimed = 0;
  std::memcpy(&claimed, &head[kHeaderBytes - 4], 4);
  const std::size_t held = (content.size() - kHeaderBytes) / kFaceBytes;
  const std::size_t size = kHeaderBytes + kFaceBytes * claimed;
  // Some exporters pad the file.
  if (claimed > held ||
      (claimed < held && content.find_first_not_of('\0', size) != std::string_view::npos)) {
    throw_malformed(fmt::format("claims {} faces, but holds {}", claimed, held));
  }
  if (claimed == 0) return {.content = ""};
  check_limit(claimed, kMaxMeshFaces, "triangles", "");
  if (size == content.size()) return {};
  return {.content = std::string(content.substr(0, size))};
}

}  // namespace oriel
