#include "renderer/geometry/mesh_vertices.hpp"

#include <algorithm>
#include <cstring>
#include <functional>

#include "renderer/geometry/disjoint_sets.hpp"
#include "renderer/geometry/packed_color.hpp"

namespace oriel {
namespace {

/// SplitMix64's finaliser.
std::uint64_t edge_hash(std::uint32_t from, std::uint32_t to) {
  std::uint64_t bits = std::uint64_t{from} << 32 | to;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

bool is_solid(const MeshData& mesh, const std::vector<std::uint32_t>& points,
              std::size_t point_count) {
  // In a closed mesh every edge is run as often one way as the other, so the hashes cancel.
  std::uint64_t balance = 0;
  DisjointSets parts(point_count);
  for (std::size_t corner = 0; corner < points.size(); ++corner) {
    const std::uint32_t from = points[corner];
    const std::uint32_t to = points[corner % 3 == 2 ? corner - 2 : corner + 1];
    balance += edge_hash(from, to) - edge_hash(to, from);
    parts.join(from, to, std::identity());
  }
  if (balance != 0 || points.empty()) return false;

  std::vector<double> volumes(point_count);
  const glm::dvec3 apex = vec3_at(mesh.vertices.span(), mesh.faces[0]);
  for (std::size_t corner = 0; corner < points.size(); corner += 3) {
    const auto at = [&](std::size_t i) {
      return glm::dvec3(vec3_at(mesh.vertices.span(), mesh.faces[corner + i])) - apex;
    };
    volumes[parts.root_of(points[corner])] += glm::dot(at(0), glm::cross(at(1), at(2)));
  }
  const auto [least, most] = std::minmax_element(volumes.begin(), volumes.end());
  return *least >= 0 && *most > 0;
}

glm::vec2 uv_at(const Array<float>& uv, std::size_t index) {
  return uv.empty() ? glm::vec2(0) : glm::vec2(uv[2 * index], uv[2 * index + 1]);
}

glsl::VertexExtras extras_of(const MeshData& mesh, std::size_t index) {
  const auto set = [&](int i) {
    return uv_at(mesh.more_uv[i].empty() ? mesh.uv : mesh.more_uv[i], index);
  };
  glsl::VertexExtras extras{set(0), set(1), set(2)};
  if (mesh.tangents.empty()) return extras;
  const float* given = &mesh.tangents[4 * index];
  if (const glm::vec3 tangent(given[0], given[1], given[2]); tangent != glm::vec3(0)) {
    extras.tangent = glsl::pack_normal(tangent);
    extras.handedness = given[3] < 0 ? -1 : 1;
  }
  return extras;
}

template <class Record>
bool same_bytes(const Record& a, const Record& b) {
  return std::memcmp(&a, &b, sizeof a) == 0;
}

glsl::Vertex vertex_of(const MeshData& mesh, std::size_t index, const glm::vec3& normal) {
  glsl::Vertex vertex{vec3_at(mesh.vertices.span(), index) + 0.0F, glsl::pack_normal(normal),
                      uv_at(mesh.uv, index), ~0U, ~0U};
  if (!mesh.colors.empty()) {
    const float* color = &mesh.colors[4 * index];
    const glm::uvec2 words = packed_color({color[0], color[1], color[2], color[3]});
    vertex.red_green = words.x;
    vertex.blue_alpha = words.y;
  }
  return vertex;
}

}  // namespace

WeldedMesh weld(const MeshData& mesh, bool keep_apart) {
  MeshPoints points(mesh);
  WeldedMesh welded{.faces = std::vector<std::uint32_t>(mesh.faces.size()),
                    .solid = is_solid(mesh, points.of_corners(), points.count())};
  const bool has_extras =
      !mesh.tangents.empty() || std::any_of(mesh.more_uv.begin(), mesh.more_uv.end(),
                                            [](const auto& uv) { return !uv.empty(); });
  for (std::size_t point = 0; point < points.count(); ++point) {
    const std::span<const std::uint32_t> around = points.corners_at(point);
    const std::size_t first_vertex = welded.vertices.size();
    for (std::size_t i = 0; i < around.size(); ++i) {
      const std::uint32_t source = mesh.faces[around[i]];
      const glsl::Vertex vertex = vertex_of(mesh, source, points.normal(point, i));
      const glsl::VertexExtras extras = has_extras ? extras_of(mesh, source) : glsl::VertexExtras{};
      const std::size_t end = welded.vertices.size();
      std::size_t same = end - std::min(end - first_vertex, MeshPoints::kMostCorners);
      while (same < end && (!same_bytes(welded.vertices[same], vertex) ||
                            (has_extras && !same_bytes(welded.extras[same], extras)) ||
                            (keep_apart && welded.sources[same] != source))) {
        ++same;
      }
      if (same == end) {
        welded.vertices.push_back(vertex);
        if (has_extras) welded.extras.push_back(extras);
        welded.sources.push_back(source);
      }
      welded.faces[around[i]] = static_cast<std::uint32_t>(same);
    }
  }
  return welded;
}

}  // namespace oriel
