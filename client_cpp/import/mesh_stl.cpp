#include "client_cpp/import/mesh_stl.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <numeric>

#include "client_cpp/import/mesh_surface.hpp"
#include "client_cpp/import/mesh_text.hpp"
#include "protocol/checks.hpp"
#include "protocol/limits.hpp"
#include "protocol/text.hpp"

namespace oriel {
namespace {

constexpr std::size_t kHeaderBytes = 84;
constexpr std::size_t kFaceBytes = 50;

/// In any case. `keyword` is in the lower one.
bool spells(std::string_view word, std::string_view keyword) {
  return std::ranges::equal(word, keyword, [](char a, char b) { return (a | 0x20) == b; });
}

/// Many binary files start with "solid" too, but their count's high byte is no letter, and their
/// first faces have zero bytes.
bool is_text_stl(std::string_view content) {
  std::string_view text = without_bom(content);
  const bool count_is_text = content.size() < kHeaderBytes ||
                             static_cast<unsigned char>(content[kHeaderBytes - 1]) >= '\t';
  return count_is_text && content.substr(0, 512).find('\0') == std::string_view::npos &&
         spells(take_word(text).substr(0, 5), "solid");
}

/// Of all its solids.
std::vector<float> corners_in_text(std::string_view text, const ImportProgress& progress) {
  std::vector<float> corners;
  TextLines lines(text, progress);
  std::size_t in_facet = 0;
  bool closed = false;
  while (!lines.at_end()) {
    std::string_view line = lines.take();
    for (std::string_view word; !(word = take_word(line)).empty();) {
      closed =
          spells(word, "endsolid") || (spells(word, "end") && spells(take_word(line), "solid"));
      if (closed || spells(word, "solid") || spells(word, "color")) break;
      if (spells(word, "vertex")) {
        ++in_facet;
        for (int axis = 0; axis < 3; ++axis) {
          word = take_word(line);
          const std::optional<double> number = to_number<double>(word);
          if (!number) lines.fail("a vertex needs three numbers, not " + in_quotes(word));
          corners.push_back(static_cast<float>(*number));
        }
      } else if (spells(word, "endfacet")) {
        if (in_facet != 3) lines.fail(fmt::format("a facet has {} vertices", in_facet));
        in_facet = 0;
      } else if (spells(word, "normal")) {
        for (int axis = 0; axis < 3; ++axis) take_word(line);
      } else if (!spells(word, "facet") && !spells(word, "outer") && !spells(word, "loop") &&
                 !spells(word, "endloop")) {
        lines.fail(in_quotes(lower_case(word)) + " does not belong in an STL file");
      }
    }
  }
  if (!closed || in_facet != 0) lines.fail("it is cut short: there is no endsolid");
  check_limit(corners.size() / 9, kMaxMeshFaces, "triangles", "");
  return corners;
}

std::vector<float> corners_in_bytes(std::string_view content) {
  if (content.size() < kHeaderBytes) throw_malformed("is too short for an STL file");
  std::uint32_t claimed = 0;
  std::memcpy(&claimed, &content[kHeaderBytes - 4], 4);
  const std::size_t held = (content.size() - kHeaderBytes) / kFaceBytes;
  const std::size_t size = kHeaderBytes + kFaceBytes * claimed;
  // Some exporters pad the file.
  if (claimed > held ||
      (claimed < held && content.find_first_not_of('\0', size) != std::string_view::npos)) {
    throw_malformed(fmt::format("claims {} faces, but holds {}", claimed, held));
  }
  check_limit(claimed, kMaxMeshFaces, "triangles", "");
  std::vector<float> corners(std::size_t{9} * claimed);
  for (std::size_t face = 0; face < claimed; ++face) {
    const std::size_t after_normal = kHeaderBytes + kFaceBytes * face + 3 * sizeof(float);
    std::memcpy(&corners[9 * face], &content[after_normal], 9 * sizeof(float));
  }
  return corners;
}

}  // namespace

void read_stl(const std::filesystem::path& /*path*/, std::string_view content,
              const MeshFileOptions& options, MeshFile& file) {
  Surface surface;
  surface.vertices = is_text_stl(content) ? corners_in_text(without_bom(content), options.progress)
                                          : corners_in_bytes(content);
  if (surface.vertices.empty()) return;
  // Adding 0 turns -0 into 0, so that the two are welded.
  for (float& coordinate : surface.vertices) coordinate += 0.0F;
  surface.faces.resize(surface.vertices.size() / 3);
  std::iota(surface.faces.begin(), surface.faces.end(), 0);
  surface.weld();
  file.model.nodes.push_back({.name = "mesh",
                              .parent = 0,
                              .geometry = std::move(surface).finish(),
                              .part_of_parent = true});
}

}  // namespace oriel
