#include "protocol/mesh_points.hpp"

#include <meshoptimizer.h>

#include <cmath>
#include <glm/geometric.hpp>
#include <numeric>

namespace oriel {
namespace {

using Wedge = MeshPoints::Wedge;

constexpr float kCreaseCosine = 0.819F;

/// For each corner, a number that it shares with all corners at the same position.
std::vector<std::uint32_t> points_of(const MeshData& mesh, std::size_t& point_count) {
  // Adding zero turns -0 into 0, since positions are compared as bytes.
  std::vector<float> xyz(mesh.vertices.begin(), mesh.vertices.end());
  for (float& coordinate : xyz) coordinate += 0.0F;
  std::vector<std::uint32_t> remap(xyz.size() / 3);
  point_count = meshopt_generateVertexRemap(remap.data(), mesh.faces.data(), mesh.faces.size(),
                                            xyz.data(), remap.size(), sizeof(glm::vec3));
  std::vector<std::uint32_t> points(mesh.faces.size());
  meshopt_remapIndexBuffer(points.data(), mesh.faces.data(), points.size(), remap.data());
  return points;
}

Wedge wedge_at(const MeshData& mesh, std::uint32_t corner) {
  const auto at = [&](std::uint32_t turn) {
    return glm::dvec3(
        vec3_at(mesh.vertices.span(), mesh.faces[corner - corner % 3 + (corner + turn) % 3]));
  };
  const glm::dvec3 a = at(1) - at(0);
  const glm::dvec3 b = at(2) - at(0);
  const glm::dvec3 normal = glm::cross(a, b);
  const double area = glm::length(normal);
  if (area == 0) return {};
  return {normal / area, static_cast<float>(std::atan2(area, glm::dot(a, b)))};
}

glm::vec3 smooth_normal(const std::vector<Wedge>& wedges, const Wedge& own) {
  if (wedges.size() > MeshPoints::kMostCorners || own.angle == 0) return own.normal;
  glm::vec3 sum(0);
  for (const Wedge& wedge : wedges) {
    if (glm::dot(wedge.normal, own.normal) > kCreaseCosine) sum += wedge.angle * wedge.normal;
  }
  return sum;
}

}  // namespace

MeshPoints::MeshPoints(const MeshData& mesh) : mesh_(mesh), corners_(mesh.faces.size()) {
  std::size_t point_count = 0;
  points_ = points_of(mesh, point_count);
  // A counting sort, in which each point's cursor ends as the next one's start.
  starts_.resize(point_count + 2);
  for (const std::uint32_t point : points_) ++starts_[point + 2];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  for (std::uint32_t corner = 0; corner < points_.size(); ++corner) {
    corners_[starts_[points_[corner] + 1]++] = corner;
  }
  starts_.pop_back();
}

glm::vec3 MeshPoints::normal(std::size_t point, std::size_t index) {
  const std::span<const std::uint32_t> around = corners_at(point);
  if (!mesh_.normals.empty()) {
    const glm::vec3 own = vec3_at(mesh_.normals.span(), mesh_.faces[around[index]]);
    if (own != glm::vec3(0)) return own;
  }
  if (std::exchange(point_of_wedges_, point) != point) {
    wedges_.clear();
    for (const std::uint32_t corner : around) wedges_.push_back(wedge_at(mesh_, corner));
  }
  return smooth_normal(wedges_, wedges_[index]);
}

}  // namespace oriel
