#include "renderer/geometry/deformable.hpp"

#include <algorithm>
#include <unordered_map>

#include "protocol/node_vertices.hpp"
#include "renderer/geometry/mesh_vertices.hpp"

namespace oriel {
namespace {

/// Of the faces around a vertex, no more make its normal. llvmpipe ends long loops silently.
constexpr std::uint32_t kMostRingFaces = 1024;

/// Twice the face's area long.
glm::vec3 face_normal(std::span<const glsl::Vertex> vertices, const std::uint32_t* face) {
  const glm::vec3 first = vertices[face[0]].position;
  return glm::cross(vertices[face[1]].position - first, vertices[face[2]].position - first);
}

/// For each vertex, the first that shares its normal.
std::vector<std::uint32_t> normal_leaders(const PreparedMesh& mesh) {
  std::vector<std::uint32_t> leaders;
  // Vertices at one point are neighbours in the array. They differ by texture seams, or creases.
  constexpr std::uint32_t kFarthestLeader = 64;
  // Unless the faces there have no area: such a rest pose is a placeholder, and says nothing.
  std::vector<bool> on_a_face(mesh.vertices.size());
  for (std::size_t i = 0; i < mesh.faces.size(); i += 3) {
    if (face_normal(mesh.vertices, &mesh.faces[i]) == glm::vec3(0)) continue;
    for (std::size_t corner = i; corner < i + 3; ++corner) on_a_face[mesh.faces[corner]] = true;
  }
  std::unordered_map<std::uint32_t, std::uint32_t> first_of_source;
  for (std::uint32_t i = 0; i < mesh.vertices.size(); ++i) {
    if (!on_a_face[i]) {
      leaders.push_back(first_of_source.try_emplace(mesh.sources[i], i).first->second);
      continue;
    }
    std::uint32_t leader = i;
    const glsl::Vertex& own = mesh.vertices[i];
    for (std::uint32_t k = i; k-- > 0 && i - k < kFarthestLeader;) {
      if (mesh.vertices[k].position != own.position) break;
      if (mesh.vertices[k].normal == own.normal) leader = k;
    }
    leaders.push_back(leader);
  }
  return leaders;
}

std::vector<glm::uvec3> links_of(const PreparedMesh& mesh) {
  const std::vector<std::uint32_t> leaders = normal_leaders(mesh);
  std::vector<glm::uvec3> links(leaders.size());
  for (const std::uint32_t corner : mesh.faces) ++links[leaders[corner]].z;
  auto end = static_cast<std::uint32_t>(links.size());
  for (glm::uvec3& link : links) {
    link.y = end;
    end += std::min(std::exchange(link.z, 0), kMostRingFaces);
  }
  links.resize(end);
  for (std::size_t i = 0; i < mesh.faces.size(); ++i) {
    glm::uvec3& link = links[leaders[mesh.faces[i]]];
    if (link.z == kMostRingFaces) continue;
    const std::uint32_t* face = &mesh.faces[i - i % 3];
    links[link.y + link.z++] = {mesh.sources[face[0]], mesh.sources[face[1]],
                                mesh.sources[face[2]]};
  }
  for (std::size_t i = 0; i < leaders.size(); ++i) {
    links[i] = {mesh.sources[i], links[leaders[i]].y, links[leaders[i]].z};
  }
  return links;
}

std::vector<std::uint32_t> each_once(std::vector<std::uint32_t> numbers) {
  std::ranges::sort(numbers);
  return {numbers.begin(), std::unique(numbers.begin(), numbers.end())};
}

Dependents dependents_of(const PreparedMesh& rest, std::span<const glm::uvec3> links,
                         std::size_t source_count) {
  Dependents result;
  for (const glsl::Piece& piece : rest.outline.pieces) {
    std::vector<std::uint32_t> sources(3 * std::size_t{piece.lods[0].face_count[0]});
    const std::uint32_t* corner = &rest.faces[3 * std::size_t{piece.lods[0].first_face[0]}];
    for (std::uint32_t& source : sources) source = rest.sources[*corner++];
    std::vector<std::uint32_t> blocks =
        result.piece_sources.emplace_back(each_once(std::move(sources)));
    for (std::uint32_t& block : blocks) block /= kBlockVertices;
    result.piece_blocks.push_back(each_once(std::move(blocks)));
  }
  result.block_vertices.resize(source_count / kBlockVertices + 1);
  for (std::uint32_t vertex = 0; vertex < rest.vertices.size(); ++vertex) {
    const auto reads = [&](std::uint32_t source) {
      result.block_vertices[source / kBlockVertices].add({vertex, vertex + 1});
    };
    reads(links[vertex].x);
    for (const glm::uvec3& face : links.subspan(links[vertex].y, links[vertex].z)) {
      for (int corner = 0; corner < 3; ++corner) reads(face[corner]);
    }
  }
  return result;
}

}  // namespace

Deformable prepare_deformable(const MeshData& mesh, const std::stop_token& stop) {
  Deformable result{.rest = prepare_whole(mesh, stop)};
  if (stop.stop_requested()) return result;
  PreparedMesh& rest = result.rest;
  // Tangents would not follow the vertices; shading makes its own where there are none.
  for (glsl::VertexExtras& extras : rest.extras) extras.handedness = 0;
  result.links = links_of(rest);
  result.dependents = dependents_of(rest, result.links, mesh.vertices.size() / 3);
  return result;
}

}  // namespace oriel
