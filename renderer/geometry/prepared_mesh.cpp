#include "renderer/geometry/prepared_mesh.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "protocol/parallel.hpp"
#include "renderer/geometry/mesh_vertices.hpp"
#include "renderer/geometry/piece_levels.hpp"

namespace oriel {
namespace {

/// A larger mesh is cut into pieces, so that a view or a shadow tile draws only the part it sees.
constexpr std::size_t kMostUncutFaces = 32768;
constexpr std::size_t kMostPieceFaces = 8192;

struct SortedFace {
  glm::vec3 middle;
  glm::uvec3 corners;
  std::uint32_t material_id;
};

/// Halves the faces across their longest side until each run is small, and lists the runs' sizes.
void cut(std::span<SortedFace> faces, std::vector<std::size_t>& sizes) {
  if (faces.size() <= kMostPieceFaces) {
    sizes.push_back(faces.size());
    return;
  }
  FloatBounds box;
  for (const SortedFace& face : faces) box.add_point(face.middle);
  const glm::vec3 size = box.high - box.low;
  const int wider = size.x > size.y ? 0 : 1;
  const int axis = size[wider] > size.z ? wider : 2;
  const std::size_t half = faces.size() / 2;
  std::nth_element(
      faces.begin(), faces.begin() + static_cast<std::ptrdiff_t>(half), faces.end(),
      [axis](const auto& a, const auto& b) { return a.middle[axis] < b.middle[axis]; });
  cut(faces.first(half), sizes);
  cut(faces.subspan(half), sizes);
}

/// Reorders the faces piece by piece, and returns each piece's number of faces. A piece has one
/// material id, which is added to `ids`.
std::vector<std::size_t> cut_into_pieces(WeldedMesh& mesh, const MeshData& source,
                                         std::vector<std::uint32_t>& ids) {
  const bool has_ids = !source.material_ids.empty();
  const std::size_t count = mesh.faces.size() / 3;
  if (count <= kMostUncutFaces && !has_ids)
    return std::vector<std::size_t>(count == 0 ? 0 : 1, count);
  std::vector<SortedFace> faces(count);
  for (std::size_t i = 0; i < count; ++i) {
    const glm::uvec3 at{mesh.faces[3 * i], mesh.faces[3 * i + 1], mesh.faces[3 * i + 2]};
    faces[i] = {
        mesh.vertices[at.x].position + mesh.vertices[at.y].position + mesh.vertices[at.z].position,
        at, has_ids ? source.material_ids[source.faces[3 * i]] : 0};
  }
  std::vector<std::size_t> sizes;
  if (has_ids) std::ranges::stable_sort(faces, {}, &SortedFace::material_id);
  for (auto first = faces.begin(); first != faces.end();) {
    const std::uint32_t id = first->material_id;
    const auto end = std::ranges::upper_bound(first, faces.end(), id, {}, &SortedFace::material_id);
    cut({std::exchange(first, end), end}, sizes);
    if (has_ids) ids.resize(sizes.size(), id);
  }
  for (std::size_t i = 0; i < 3 * count; ++i) {
    mesh.faces[i] = faces[i / 3].corners[static_cast<int>(i % 3)];
  }
  return sizes;
}

glm::vec3 recentre(std::vector<glsl::Vertex>& vertices) {
  FloatBounds box;
  for (const glsl::Vertex& vertex : vertices) box.add_point(vertex.position);
  const glm::vec3 center = far_center(box);
  for (glsl::Vertex& vertex : vertices) vertex.position -= center;
  return center;
}

/// For each vertex, whether several pieces use its position. Those at one position are adjacent.
std::vector<bool> shared_vertices(std::span<const glsl::Vertex> vertices,
                                  std::span<const std::uint32_t> faces,
                                  const std::vector<std::size_t>& sizes) {
  std::vector<bool> shared(vertices.size());
  if (sizes.size() < 2) return shared;
  constexpr std::uint32_t kSeveral = ~0U;
  std::vector<std::uint32_t> users(vertices.size());
  for (std::uint32_t piece = 1; const std::size_t size : sizes) {
    for (const std::uint32_t vertex : faces.first(3 * size)) {
      users[vertex] = users[vertex] == 0 || users[vertex] == piece ? piece : kSeveral;
    }
    faces = faces.subspan(3 * size);
    ++piece;
  }
  for (std::size_t first = 0, end = 0; first < vertices.size(); first = end) {
    bool several = users[first] == kSeveral;
    for (++end; end < vertices.size() && vertices[end].position == vertices[first].position;
         ++end) {
      several = several || users[end] != users[first];
    }
    for (std::size_t vertex = first; vertex < end; ++vertex) shared[vertex] = several;
  }
  return shared;
}

/// Shares the pieces out among the cores. `sizes` says how many of the faces each has.
std::vector<PieceLevels> make_pieces(const PreparedMesh& mesh, std::span<const std::uint32_t> faces,
                                     const std::vector<std::size_t>& sizes,
                                     const LevelOptions& options, const std::stop_token& stop) {
  std::vector<std::size_t> firsts(sizes.size());
  std::exclusive_scan(sizes.begin(), sizes.end(), firsts.begin(), std::size_t{0});
  std::vector<PieceLevels> pieces(sizes.size());
  run_jobs(sizes.size(), [&](std::size_t i) {
    if (stop.stop_requested()) return;
    pieces[i] = make_levels(mesh.vertices, faces.subspan(3 * firsts[i], 3 * sizes[i]), options);
  });
  return pieces;
}

void add_piece(PreparedMesh& mesh, std::size_t own_vertices, const PieceLevels& levels) {
  MeshOutline& outline = mesh.outline;
  outline.pieces.push_back(after_faces(levels.piece, mesh.faces.size() / 3));
  outline.spheres.push_back(levels.sphere);
  for (unsigned use = 0; use < glsl::kLodUses; ++use) {
    if (levels.piece.lods[use].count > 1) outline.lods |= 1U << use;
  }
  const std::size_t moved_before = mesh.vertices.size() - own_vertices;
  for (const std::uint32_t index : levels.faces) {
    mesh.faces.push_back(index < own_vertices ? index : index + moved_before);
  }
  for (const auto& [source, position] : levels.moved) {
    mesh.vertices.push_back(mesh.vertices[source]);
    mesh.vertices.back().position = position;
    if (!mesh.extras.empty()) mesh.extras.push_back(mesh.extras[source]);
  }
}

PreparedMesh prepare(const MeshData& source, bool deformable, const std::stop_token& stop) {
  WeldedMesh welded = weld(source, deformable);
  PreparedMesh mesh;
  const std::vector<std::size_t> sizes = cut_into_pieces(welded, source, mesh.outline.material_ids);
  mesh.vertices = std::move(welded.vertices);
  mesh.extras = std::move(welded.extras);
  if (deformable) mesh.sources = std::move(welded.sources);
  MeshOutline& outline = mesh.outline;
  outline.origin = recentre(mesh.vertices);
  outline.solid = welded.solid;
  outline.has_colors = !source.colors.empty();
  float mesh_radius = 0;
  for (const glsl::Vertex& vertex : mesh.vertices) {
    outline.has_alpha |= vertex.blue_alpha >> 16 != 0xffff;
    mesh_radius = std::max(mesh_radius, glm::length(vertex.position));
  }

  const LevelOptions options{.simplify = !deformable,
                             .has_colors = outline.has_colors,
                             .has_uv = !source.uv.empty(),
                             .shared = shared_vertices(mesh.vertices, welded.faces, sizes)};
  const std::size_t own_vertices = mesh.vertices.size();
  for (PieceLevels& levels : make_pieces(mesh, welded.faces, sizes, options, stop)) {
    // Nothing is known of where a deformable will reach, so any eye may be inside it.
    levels.piece.mesh_radius = deformable ? 1e20F : mesh_radius / levels.sphere.radius;
    add_piece(mesh, own_vertices, levels);
  }
  return mesh;
}

}  // namespace

glsl::Piece after_faces(glsl::Piece piece, std::size_t count) {
  for (glsl::Lods& lods : piece.lods) {
    for (std::uint32_t& first : lods.first_face) first += count;
  }
  return piece;
}

PreparedMesh prepare_rigid(const MeshData& mesh, const std::stop_token& stop) {
  return prepare(mesh, false, stop);
}

PreparedMesh prepare_whole(const MeshData& mesh, const std::stop_token& stop) {
  return prepare(mesh, true, stop);
}

}  // namespace oriel
