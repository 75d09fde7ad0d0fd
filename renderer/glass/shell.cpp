#include "renderer/glass/shell.hpp"

#include <meshoptimizer.h>

#include <algorithm>
#include <cstdint>
#include <map>

namespace oriel {
namespace {

/// Of edges between numbered points, the indices of those that are left once each pair that runs
/// both ways is dropped. Equal ones are adjacent.
std::vector<std::size_t> unpaired_edges(std::span<const glm::uvec2> edges) {
  std::vector<std::pair<std::uint64_t, std::size_t>> sorted;
  sorted.reserve(edges.size());
  for (std::size_t i = 0; i < edges.size(); ++i) {
    const auto [low, high] = std::minmax(edges[i].x, edges[i].y);
    if (low != high) sorted.emplace_back(std::uint64_t{low} << 32 | high, i);
  }
  std::ranges::sort(sorted);
  std::vector<std::size_t> left;
  for (const auto& [key, index] : sorted) {
    const glm::uvec2 reversed(edges[index].y, edges[index].x);
    if (!left.empty() && edges[left.back()] == reversed) {
      left.pop_back();
    } else {
      left.push_back(index);
    }
  }
  return left;
}

/// Gives one number to points within about a tolerance of each other.
class NearPoints {
 public:
  explicit NearPoints(double tolerance) : scale_(0.5 / tolerance) {}

  std::uint32_t number_of(const glm::dvec3& point) {
    const glm::dvec3 low = glm::floor(point * scale_ - 0.5);
    for (int corner = 0; corner < 8; ++corner) {
      const auto found =
          cells_.find({low.x + (corner & 1), low.y + (corner >> 1 & 1), low.z + (corner >> 2 & 1)});
      if (found != cells_.end()) return found->second;
    }
    const glm::dvec3 own = glm::floor(point * scale_);
    return cells_.try_emplace({own.x, own.y, own.z}, cells_.size()).first->second;
  }

 private:
  double scale_;
  std::map<std::array<double, 3>, std::uint32_t> cells_;
};

}  // namespace

Shell::Shell(std::span<const glm::vec3> corners) {
  std::vector<std::uint32_t> points(corners.size());
  meshopt_generateVertexRemap(points.data(), nullptr, corners.size(), corners.data(),
                              corners.size(), sizeof(glm::vec3));
  const auto after = [](std::size_t corner) { return corner % 3 == 2 ? corner - 2 : corner + 1; };
  std::vector<glm::uvec2> edges(corners.size());
  for (std::size_t i = 0; i < corners.size(); ++i) {
    edges[i] = {points[i], points[after(i)]};
    reach = std::max(reach, glm::length(glm::dvec3(corners[i])));
  }
  for (const std::size_t i : unpaired_edges(edges)) {
    open_edges.push_back({corners[i], corners[after(i)]});
  }
  for (std::size_t i = 0; i < corners.size(); i += 3) {
    const glm::dvec3 first = corners[i];
    const glm::dvec3 face =
        glm::cross(glm::dvec3(corners[i + 1]) - first, glm::dvec3(corners[i + 2]) - first) / 2.0;
    area += face;
    volume += glm::dot(first, face) / 3;
  }
}

void Shell::add(const Shell& other, const Transform& placement) {
  const auto& [linear, position] = placement;
  const double scale = glm::determinant(linear);
  for (auto [from, to] : other.open_edges) {
    if (scale < 0) std::swap(from, to);
    open_edges.push_back({linear * from + position, linear * to + position});
  }
  const glm::dvec3 placed_area = std::abs(scale) * (other.area * glm::inverse(linear));
  area += placed_area;
  volume += std::abs(scale) * other.volume + glm::dot(position, placed_area) / 3;
  const double stretch =
      std::max({glm::length(linear[0]), glm::length(linear[1]), glm::length(linear[2])});
  reach = std::max(reach, glm::length(position) + stretch * other.reach);
}

void Shell::stitch(double slack) {
  NearPoints points(2e-6 * reach + slack + 1e-30);
  std::vector<glm::uvec2> edges;
  edges.reserve(open_edges.size());
  for (const auto& [from, to] : open_edges) {
    const std::uint32_t first = points.number_of(from);
    edges.emplace_back(first, points.number_of(to));
  }
  std::vector<std::array<glm::dvec3, 2>> left;
  for (const std::size_t i : unpaired_edges(edges)) left.push_back(open_edges[i]);
  open_edges = std::move(left);
}

const char* Shell::fault() const {
  if (open_edges.empty()) return "is wound inside out, or encloses nothing";
  if (std::ranges::adjacent_find(open_edges) == open_edges.end()) return "is open";
  return "is wound inconsistently";
}

}  // namespace oriel
