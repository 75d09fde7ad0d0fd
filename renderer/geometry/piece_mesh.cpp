#include "renderer/geometry/piece_mesh.hpp"

#include <algorithm>

namespace oriel {

PieceMesh::PieceMesh(std::span<const glsl::Vertex> all, const std::vector<bool>& all_shared,
                     std::span<const std::uint32_t> its_faces)
    : sources(its_faces.begin(), its_faces.end()) {
  std::ranges::sort(sources);
  sources.erase(std::unique(sources.begin(), sources.end()), sources.end());
  for (const std::uint32_t source : sources) {
    const bool repeats = !positions.empty() && positions.back() == all[source].position;
    points.push_back(repeats ? points.back() : positions.size());
    positions.push_back(all[source].position);
    shared.push_back(all_shared[source]);
  }
  faces.reserve(its_faces.size());
  for (const std::uint32_t source : its_faces) {
    faces.push_back(std::ranges::lower_bound(sources, source) - sources.begin());
  }
}

}  // namespace oriel
