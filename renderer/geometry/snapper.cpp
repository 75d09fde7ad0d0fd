#include "renderer/geometry/snapper.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <tuple>

#include "renderer/geometry/disjoint_sets.hpp"

namespace oriel {
namespace {

constexpr std::uint32_t kNoPoint = ~0U;
/// In reaches: how far a wide face may leave its plane, through which what lies under it would
/// show.
constexpr float kMostTilt = 1.0F / 16;
/// In reaches. A face with a longer edge is hardly stretched, and would show a neighbour's normal.
constexpr float kLongEdge = 3;

/// The vertices that edges join within one target's points: one side of a seam. Each set is known
/// by its vertex nearest the target.
DisjointSets islands_of(const PieceMesh& mesh, const std::vector<std::uint32_t>& targets) {
  DisjointSets islands(mesh.points.size());
  for (std::size_t corner = 0; corner < mesh.faces.size(); ++corner) {
    const std::uint32_t from = mesh.faces[corner];
    const std::uint32_t to = mesh.faces[corner % 3 == 2 ? corner - 2 : corner + 1];
    const std::uint32_t target = targets[mesh.points[from]];
    if (target != targets[mesh.points[to]]) continue;
    islands.join(from, to, [&](std::uint32_t vertex) {
      return glm::distance(mesh.positions[vertex], mesh.positions[target]);
    });
  }
  return islands;
}

}  // namespace

Snapper::Snapper(const PieceMesh& mesh)
    : mesh_(mesh), starts_(mesh.points.size() + 1), around_(mesh.faces.size()) {
  std::vector<float> areas(mesh.points.size());
  for (std::size_t first = 0; first < mesh.faces.size(); first += 3) {
    const std::array at{point_at(first), point_at(first + 1), point_at(first + 2)};
    const glm::dvec3 a = mesh.positions[at[0]];
    const glm::dvec3 b = mesh.positions[at[1]];
    const glm::dvec3 c = mesh.positions[at[2]];
    const glm::dvec3 across = glm::cross(b - a, c - a);
    const double area = glm::length(across);
    const auto [shortest, longest] =
        std::minmax({glm::distance(a, b), glm::distance(b, c), glm::distance(c, a)});
    faces_.push_back({area > 0 ? across / area : across,
                      static_cast<float>(area > 0 ? area / longest : 0),
                      static_cast<float>(longest), static_cast<float>(shortest)});
    area_ += area;
    for (const std::uint32_t point : at) {
      areas[point] += static_cast<float>(area);
      ++starts_[point];
    }
  }
  std::inclusive_scan(starts_.begin(), starts_.end(), starts_.begin());
  for (std::size_t corner = 0; corner < mesh.faces.size(); ++corner) {
    around_[--starts_[point_at(corner)]] = corner / 3;
  }
  for (std::uint32_t point = 0; point < mesh.points.size(); ++point) {
    if (mesh.points[point] == point) order_.push_back(point);
  }
  std::ranges::sort(order_, std::greater(), [&](std::uint32_t point) {
    return std::tuple<bool, float, std::uint32_t>(mesh_.shared[point], areas[point], point);
  });
}

float Snapper::first_reach() const {
  std::vector<float> edges;
  edges.reserve(faces_.size());
  for (const Face& face : faces_) edges.push_back(face.shortest_edge);
  const auto middle = edges.begin() + std::ssize(edges) / 2;
  std::ranges::nth_element(edges, middle);
  return 1.25F * *middle;
}

std::span<const std::uint32_t> Snapper::faces_around(std::uint32_t point) const {
  return std::span(around_).subspan(starts_[point], starts_[point + 1] - starts_[point]);
}

bool Snapper::may_move(std::uint32_t point, std::uint32_t target, float reach) const {
  const glm::vec3 move = mesh_.positions[target] - mesh_.positions[point];
  return !mesh_.shared[point] && glm::length(move) < reach &&
         std::ranges::all_of(
             faces_around(point),
             [&](std::uint32_t face) {
               return faces_[face].width <= reach ||
                      std::abs(glm::dot(faces_[face].normal, move)) <= kMostTilt * reach;
             });
}

/// Each target gathers points along edges, so shells that only lie close stay apart.
std::vector<std::uint32_t> Snapper::find_targets(float reach) const {
  std::vector<std::uint32_t> targets(mesh_.points.size(), kNoPoint);
  std::vector<std::uint32_t> last_asked_by = targets;
  std::vector<std::uint32_t> waiting;
  for (const std::uint32_t target : order_) {
    if (targets[target] != kNoPoint) continue;
    targets[target] = target;
    for (waiting = {target}; !waiting.empty();) {
      const std::uint32_t from = waiting.back();
      waiting.pop_back();
      for (const std::size_t face : faces_around(from)) {
        for (std::size_t corner = 3 * face; corner < 3 * face + 3; ++corner) {
          const std::uint32_t point = point_at(corner);
          if (targets[point] != kNoPoint || last_asked_by[point] == target) continue;
          last_asked_by[point] = target;
          if (!may_move(point, target, reach)) continue;
          targets[point] = target;
          waiting.push_back(point);
        }
      }
    }
  }
  return targets;
}

Snapper::Result Snapper::snapped(float reach) const {
  Result result{.targets = find_targets(reach)};
  const auto place_of = [&](std::uint32_t point) { return mesh_.positions[result.targets[point]]; };
  for (const std::uint32_t point : order_) {
    result.error = std::max(result.error, glm::distance(mesh_.positions[point], place_of(point)));
  }
  DisjointSets islands = islands_of(mesh_, result.targets);
  double area = 0;
  for (std::size_t first = 0; first < mesh_.faces.size(); first += 3) {
    const glm::dvec3 a = place_of(point_at(first));
    const glm::dvec3 b = place_of(point_at(first + 1));
    const glm::dvec3 c = place_of(point_at(first + 2));
    if (a == b || b == c || c == a) continue;
    area += glm::length(glm::cross(b - a, c - a));
    const bool is_long = faces_[first / 3].longest_edge > kLongEdge * reach;
    for (const std::uint32_t vertex : std::span(mesh_.faces).subspan(first, 3)) {
      result.faces.push_back(is_long ? vertex : islands.root_of(vertex));
    }
  }
  result.share_kept = static_cast<float>(area / area_);
  return result;
}

}  // namespace oriel
