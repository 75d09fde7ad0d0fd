#include "renderer/geometry/prepared_mesh.hpp"

#include <meshoptimizer.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "protocol/parallel.hpp"
#include "renderer/geometry/mesh_vertices.hpp"

namespace oriel {
namespace {

/// A larger mesh is cut into pieces, so that a view or a shadow tile draws only the part it sees.
constexpr std::size_t kMostUncutFaces = 32768;
constexpr std::size_t kMostPieceFaces = 8192;
constexpr float kLodRatio = 0.4F;
constexpr std::size_t kFewestLodFaces = 24;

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

/// One piece, which counts faces from the first of its own.
struct PieceLevels {
  glsl::Piece piece{};
  Sphere3 sphere;
  std::vector<std::uint32_t> faces;
};

PieceLevels make_levels(const PreparedMesh& mesh, std::span<const std::uint32_t> indices,
                        bool simplify, unsigned options) {
  // meshoptimizer's time grows with the vertices it is given, so it gets only the piece's own.
  std::vector<std::uint32_t> used(indices.begin(), indices.end());
  std::sort(used.begin(), used.end());
  used.erase(std::unique(used.begin(), used.end()), used.end());
  std::vector<glm::vec3> positions;
  positions.reserve(used.size());
  for (const std::uint32_t index : used) positions.push_back(mesh.vertices[index].position);
  std::vector<std::uint32_t> level;
  level.reserve(indices.size());
  for (const std::uint32_t index : indices) {
    level.push_back(std::lower_bound(used.begin(), used.end(), index) - used.begin());
  }

  FloatBounds box;
  const Sphere3 sphere =
      sphere_around(used, [&](std::uint32_t index) { return mesh.vertices[index].position; }, box);
  const float scale = meshopt_simplifyScale(&positions[0].x, used.size(), sizeof(glm::vec3));
  glsl::Piece piece{};
  std::vector<std::uint32_t> faces;
  for (float error = 0; piece.lod_count < glsl::kMaxLods;) {
    meshopt_optimizeVertexCache(level.data(), level.data(), level.size(), used.size());
    piece.first_face[piece.lod_count] = faces.size() / 3;
    piece.face_count[piece.lod_count] = level.size() / 3;
    piece.error[piece.lod_count++] = error / sphere.radius;
    for (const std::uint32_t index : level) faces.push_back(used[index]);

    const std::size_t before = level.size();
    const auto target = static_cast<std::size_t>(static_cast<float>(before) * kLodRatio) / 3;
    if (!simplify || target < kFewestLodFaces) break;
    float added = 0;
    level.resize(meshopt_simplify(level.data(), level.data(), before, &positions[0].x, used.size(),
                                  sizeof(glm::vec3), 3 * target, 0.1F, options, &added));
    if (level.empty() || 5 * level.size() > 4 * before) break;
    error += added * scale;
  }
  return {piece, sphere, std::move(faces)};
}

/// Shares the pieces out among the cores. `sizes` says how many of the faces each has.
std::vector<PieceLevels> make_pieces(const PreparedMesh& mesh, std::span<const std::uint32_t> faces,
                                     const std::vector<std::size_t>& sizes, bool simplify,
                                     const std::stop_token& stop) {
  std::vector<std::size_t> firsts(sizes.size());
  std::exclusive_scan(sizes.begin(), sizes.end(), firsts.begin(), std::size_t{0});
  std::vector<PieceLevels> pieces(sizes.size());
  run_jobs(sizes.size(), [&](std::size_t i) {
    if (stop.stop_requested()) return;
    // Pieces keep their borders, so that neighbours at different levels still meet.
    pieces[i] = make_levels(mesh, faces.subspan(3 * firsts[i], 3 * sizes[i]), simplify,
                            sizes.size() > 1 ? meshopt_SimplifyLockBorder : 0);
  });
  return pieces;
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

  const bool simplify = !deformable && !outline.has_colors;
  for (auto& [piece, sphere, faces] : make_pieces(mesh, welded.faces, sizes, simplify, stop)) {
    for (std::uint32_t& first : piece.first_face) first += mesh.faces.size() / 3;
    // Nothing is known of where a deformable will reach, so any eye may be inside it.
    piece.mesh_radius = deformable ? 1e20F : mesh_radius / sphere.radius;
    outline.has_lods |= piece.lod_count > 1;
    outline.pieces.push_back(piece);
    outline.spheres.push_back(sphere);
    mesh.faces.insert(mesh.faces.end(), faces.begin(), faces.end());
  }
  return mesh;
}

}  // namespace

PreparedMesh prepare_rigid(const MeshData& mesh, const std::stop_token& stop) {
  return prepare(mesh, false, stop);
}

PreparedMesh prepare_whole(const MeshData& mesh, const std::stop_token& stop) {
  return prepare(mesh, true, stop);
}

}  // namespace oriel
