#include "client_cpp/import/gltf/topology.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "protocol/buffer.hpp"

namespace oriel::gltf {

Indices in_order(std::size_t count) {
  Buffer<std::uint32_t> indices(count);
  std::iota(indices.data(), indices.data() + count, 0U);
  return std::move(indices).freeze();
}

std::size_t corner_count(int mode, const std::string& place) {
  if (mode > TINYGLTF_MODE_TRIANGLE_FAN) damaged(place, fmt::format("{} is no mode", mode));
  if (mode == TINYGLTF_MODE_POINTS) return 1;
  return mode < TINYGLTF_MODE_TRIANGLES ? 2 : 3;
}

Indices separate(const Indices& indices, int mode, const std::string& place) {
  const std::size_t count = indices.size();
  const std::size_t corners = corner_count(mode, place);
  if (mode == TINYGLTF_MODE_POINTS || mode == TINYGLTF_MODE_LINE ||
      mode == TINYGLTF_MODE_TRIANGLES) {
    if (count % corners == 0) return indices;
    damaged(place, fmt::format("has {} corners, which is no multiple of {}", count, corners));
  }

  std::vector<std::uint32_t> list;
  list.reserve(count * corners);
  if (corners == 2) {
    for (std::size_t i = 1; i < count; ++i) list.insert(list.end(), {indices[i - 1], indices[i]});
    if (mode == TINYGLTF_MODE_LINE_LOOP && count > 2) {
      list.insert(list.end(), {indices[count - 1], indices[0]});
    }
    return Indices(std::move(list));
  }
  const bool fan = mode == TINYGLTF_MODE_TRIANGLE_FAN;
  for (std::size_t i = 2; i < count; ++i) {
    std::uint32_t a = indices[fan ? 0 : i - 2], b = indices[i - 1], c = indices[i];
    if (!fan && i % 2 == 1) std::swap(b, c);
    if (a != b && b != c && c != a) list.insert(list.end(), {a, b, c});
  }
  return Indices(std::move(list));
}

Rows keep_used(Indices& faces, std::size_t vertex_count) {
  const auto [first, last] = std::ranges::minmax(faces.span());
  std::vector<std::uint32_t> renumbered(last - first + 1);
  for (const std::uint32_t vertex : faces) renumbered[vertex - first] = 1;
  std::vector<std::uint32_t> used;
  for (std::uint32_t vertex = first; vertex <= last; ++vertex) {
    if (renumbered[vertex - first] == 0) continue;
    renumbered[vertex - first] = static_cast<std::uint32_t>(used.size());
    used.push_back(vertex);
  }
  if (used.size() == vertex_count) return {};

  Buffer<std::uint32_t> corners(faces.size());
  for (std::size_t i = 0; i < faces.size(); ++i) corners[i] = renumbered[faces[i] - first];
  faces = std::move(corners).freeze();
  return Indices(std::move(used));
}

}  // namespace oriel::gltf
