#include "protocol/node_vertices.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <limits>

#include "protocol/buffer.hpp"
#include "protocol/checks.hpp"
#include "protocol/transforms.hpp"

namespace oriel {
namespace {

std::size_t vertex_count(const SceneNode& node, const char* path) {
  if (node.geometry.mesh) return node.geometry.mesh->vertices.size() / 3;
  throw Error(ErrorCode::invalid_argument, path, "only a mesh has vertices to replace");
}

void check_height_runs(const UpdateNode& update, std::size_t vertices) {
  const Array<std::uint32_t>& runs = update.height_runs;
  std::uint64_t total = 0;
  bool inside = runs.size() % 2 == 0;
  for (std::size_t i = 0; inside && i < runs.size(); i += 2) {
    inside = std::uint64_t{runs[i]} + runs[i + 1] <= vertices;
    total += runs[i + 1];
  }
  if (!inside) {
    throw Error(ErrorCode::out_of_range, "height_runs",
                fmt::format("expected pairs of a first vertex and a count, within {}", vertices));
  }
  if (total == update.heights.size()) return;
  throw Error(ErrorCode::invalid_argument, "heights",
              fmt::format("has {} numbers, but its runs cover {}", update.heights.size(), total));
}

Array<float> with_heights(const Array<float>& vertices, const UpdateNode& update) {
  Buffer<float> result(vertices.size());
  std::ranges::copy(vertices, result.data());
  const float* height = update.heights.data();
  for (std::size_t i = 0; i < update.height_runs.size(); i += 2) {
    const std::size_t first = update.height_runs[i];
    for (std::size_t k = 0; k < update.height_runs[i + 1]; ++k)
      result[3 * (first + k) + 2] = *height++;
  }
  return std::move(result).freeze();
}

/// Of the last number in each row.
template <std::size_t Width>
std::optional<std::array<float, 2>> finite_extent(std::span<const float> numbers) {
  // Each of several lanes has its own extent, so that the loop becomes vector instructions.
  constexpr std::size_t kLanes = 48;
  constexpr float kNone = std::numeric_limits<float>::infinity();
  std::array<float, kLanes> lows{};
  std::array<float, kLanes> highs{};
  lows.fill(kNone);
  highs.fill(-kNone);
  const auto add = [&](std::size_t first, std::size_t count) {
#pragma GCC unroll 1
    for (std::size_t lane = 0; lane < count; ++lane) {
      // NaN unless it is finite, and NaN changes neither.
      const float number = numbers[first + lane] + 0 * numbers[first + lane];
      lows[lane] = std::min(lows[lane], number);
      highs[lane] = std::max(highs[lane], number);
    }
  };
  std::size_t first = 0;
  for (; first + kLanes <= numbers.size(); first += kLanes) add(first, kLanes);
  add(first, numbers.size() - first);

  float low = kNone;
  float high = -kNone;
  for (std::size_t lane = Width - 1; lane < kLanes; lane += Width) {
    low = std::min(low, lows[lane]);
    high = std::max(high, highs[lane]);
  }
  if (low > high) return {};
  return std::array{low, high};
}

/// False if more than heights differ.
bool add_height_changes(UpdateNode& update, const Array<float>& before, const Array<float>& now) {
  // The first is always sent, so that the other side also comes to have vertices of its own.
  std::vector<std::uint32_t> runs{0, 1};
  std::vector<float> heights{now[2]};
  std::size_t end = 1;
  for (const std::size_t block : changed_blocks(before.span(), now.span())) {
    const std::size_t last = std::min((block + 1) * kBlockVertices, now.size() / 3);
    for (std::size_t at = block * kBlockVertices; at < last; ++at) {
      const float* was = &before[3 * at];
      const float* is = &now[3 * at];
      if (is[0] != was[0] || is[1] != was[1]) return false;
      if (is[2] == was[2]) continue;
      // A run costs as much as two heights.
      if (at > end + 2) {
        runs.insert(runs.end(), {static_cast<std::uint32_t>(at), 0});
        end = at;
      }
      for (; end <= at; ++end, ++runs.back()) heights.push_back(now[3 * end + 2]);
    }
  }
  update.height_runs = Array(std::move(runs));
  update.heights = Array(std::move(heights));
  return true;
}

}  // namespace

void update_vertices(SceneNode& node, const UpdateNode& update) {
  if (!update.vertices.empty()) {
    const std::size_t expected = vertex_count(node, "vertices");
    if (update.vertices.size() != 3 * expected) {
      throw Error(ErrorCode::invalid_argument, "vertices",
                  fmt::format("has {} numbers; expected shape ({}, 3), as in the mesh",
                              update.vertices.size(), expected));
    }
    check_bounded(update.vertices.span(), 3, "vertices");
    node.vertices = update.vertices;
  }
  if (update.heights.empty() && update.height_runs.empty()) return;
  check_height_runs(update, vertex_count(node, "heights"));
  check_bounded(update.heights.span(), 1, "heights");
  node.vertices = with_heights(vertices_of(node), update);
}

void update_scalars(SceneNode& node, const UpdateNode& update) {
  const Array<float>& on_instances = update.instances.scalars;
  const Array<float>& on_vertices = update.vertex_scalars;
  if (!on_vertices.empty()) {
    const std::size_t expected = vertex_count(node, "vertex_scalars");
    if (on_vertices.size() != expected || !on_instances.empty()) {
      throw Error(ErrorCode::invalid_argument, "vertex_scalars",
                  fmt::format("expected shape ({},), as in the mesh, and no scalars on instances",
                              expected));
    }
  }
  if (update.drop_scalars || !on_instances.empty() || !on_vertices.empty()) {
    node.instances.scalars = on_instances;
    node.vertex_scalars = on_vertices;
    node.scalar_extent =
        finite_extent<1>((on_vertices.empty() ? on_instances : on_vertices).span());
  }
  const bool shows_heights = node.geometry.form == Form::height_map &&
                             node.instances.scalars.empty() && node.vertex_scalars.empty();
  if (shows_heights &&
      (!node.scalar_extent || !update.vertices.empty() || !update.heights.empty())) {
    node.scalar_extent = finite_extent<3>(vertices_of(node).span());
  }
}

std::vector<std::uint32_t> changed_blocks(std::span<const float> before,
                                          std::span<const float> now) {
  constexpr std::size_t kNumbers = 3 * kBlockVertices;
  std::vector<std::uint32_t> blocks;
  for (std::size_t first = 0; first < now.size(); first += kNumbers) {
    const std::size_t bytes = std::min(kNumbers, now.size() - first) * sizeof(float);
    if (before.empty() || std::memcmp(&before[first], &now[first], bytes) != 0) {
      blocks.push_back(first / kNumbers);
    }
  }
  return blocks;
}

void add_vertex_changes(UpdateNode& update, const SceneNode& before, const SceneNode& now) {
  if (now.vertices.same_as(before.vertices)) return;
  if (now.geometry.form == Form::height_map &&
      add_height_changes(update, vertices_of(before), now.vertices)) {
    return;
  }
  update.vertices = now.vertices;
}

}  // namespace oriel
