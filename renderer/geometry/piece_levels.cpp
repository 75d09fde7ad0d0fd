#include "renderer/geometry/piece_levels.hpp"

#include <meshoptimizer.h>

#include <algorithm>
#include <utility>

#include "renderer/geometry/snapper.hpp"

namespace oriel {
namespace {

constexpr float kLodRatio = 0.4F;
constexpr std::size_t kFewestLodFaces = 24;
/// A snapped level that keeps less of the area would show that thin parts are gone.
constexpr float kLeastAreaKept = 0.8F;

bool is_worth_having(std::size_t faces, std::size_t faces_before) {
  return faces > 0 && 5 * faces <= 4 * faces_before;
}

class LevelMaker {
 public:
  LevelMaker(std::span<const glsl::Vertex> vertices, std::span<const std::uint32_t> faces,
             const LevelOptions& options)
      : mesh_(vertices, options.shared, faces), vertex_count_(vertices.size()), options_(options) {
    FloatBounds box;
    result_.sphere = sphere_around(
        mesh_.sources, [&](std::uint32_t index) { return vertices[index].position; }, box);
    whole_ = add_level(mesh_.faces, 0);
  }

  PieceLevels make() && {
    std::vector plain{whole_};
    std::vector patterned{whole_};
    std::vector shadow{whole_};
    if (options_.simplify) {
      if (!options_.has_colors) plain = collapsed(mesh_.faces);
      // Edges do not collapse across seams and creases, of which a machine's parts are full.
      const bool stalled = plain.back().faces > std::max(whole_.faces / 8, 4 * kFewestLodFaces);
      shadow = stalled ? collapsed(faces_of_points()) : plain;
      if (stalled || options_.has_uv) patterned = snapped();
      if (stalled) {
        for (auto* levels : {&plain, &shadow}) {
          levels->insert(levels->end(), patterned.begin(), patterned.end());
        }
      }
    }
    result_.piece.lods[glsl::kPlainLods] = best_of(plain);
    result_.piece.lods[glsl::kPatternedLods] = best_of(patterned);
    result_.piece.lods[glsl::kShadowLods] = best_of(shadow);
    return std::move(result_);
  }

 private:
  struct Level {
    std::size_t first_face;
    std::size_t faces;
    float error;
  };

  Level next_level(std::size_t corners, float error) const {
    return {result_.faces.size() / 3, corners / 3, error};
  }

  /// It reorders `faces`.
  Level add_level(std::vector<std::uint32_t>& faces, float error) {
    meshopt_optimizeVertexCache(faces.data(), faces.data(), faces.size(), mesh_.sources.size());
    const Level level = next_level(faces.size(), error);
    for (const std::uint32_t vertex : faces) result_.faces.push_back(mesh_.sources[vertex]);
    return level;
  }

  Level add_level(const Snapper::Result& snapped) {
    const Level level = next_level(snapped.faces.size(), snapped.error);
    std::vector<std::uint32_t> indices = mesh_.sources;
    for (const std::uint32_t vertex : snapped.faces) {
      const std::uint32_t target = snapped.targets[mesh_.points[vertex]];
      if (target != mesh_.points[vertex] && indices[vertex] < vertex_count_) {
        indices[vertex] = vertex_count_ + result_.moved.size();
        result_.moved.push_back({mesh_.sources[vertex], mesh_.positions[target]});
      }
      result_.faces.push_back(indices[vertex]);
    }
    return level;
  }

  std::vector<std::uint32_t> faces_of_points() const {
    std::vector<std::uint32_t> faces = mesh_.faces;
    for (std::uint32_t& vertex : faces) vertex = mesh_.points[vertex];
    return faces;
  }

  std::size_t shared_points_in(const std::vector<std::uint32_t>& faces) const {
    std::vector<bool> found(mesh_.points.size());
    for (const std::uint32_t vertex : faces) found[mesh_.points[vertex]] = mesh_.shared[vertex];
    return std::ranges::count(found, true);
  }

  /// The error is of shape alone, and says nothing of how a pattern would slide.
  std::vector<Level> collapsed(std::vector<std::uint32_t> faces) {
    const std::size_t shared = shared_points_in(faces);
    // meshoptimizer takes even an unused vertex at a position for a seam.
    std::vector<glm::vec3> positions(mesh_.positions.size());
    std::vector<std::uint32_t> places(positions.size());
    const std::size_t count = meshopt_optimizeVertexFetchRemap(places.data(), faces.data(),
                                                               faces.size(), positions.size());
    std::vector<std::uint32_t> vertices(count);
    for (std::uint32_t& index : faces) {
      vertices[places[index]] = index;
      positions[places[index]] = mesh_.positions[index];
      index = places[index];
    }
    const float scale = meshopt_simplifyScale(&positions[0].x, count, sizeof(glm::vec3));
    std::vector levels{whole_};
    while (levels.size() < glsl::kMaxLods) {
      const Level last = levels.back();
      const auto target = static_cast<std::size_t>(static_cast<float>(last.faces) * kLodRatio);
      if (target < kFewestLodFaces) break;
      float added = 0;
      faces.resize(meshopt_simplify(faces.data(), faces.data(), faces.size(), &positions[0].x,
                                    count, sizeof(glm::vec3), 3 * target, 0.1F,
                                    shared > 0 ? meshopt_SimplifyLockBorder : 0, &added));
      if (!is_worth_having(faces.size() / 3, last.faces)) break;
      std::vector<std::uint32_t> level = faces;
      for (std::uint32_t& index : level) index = vertices[index];
      // Where each face has a twin for its back, meshoptimizer sees no border to lock.
      if (shared_points_in(level) != shared) break;
      levels.push_back(add_level(level, last.error + added * scale));
    }
    return levels;
  }

  std::vector<Level> snapped() {
    std::vector levels{whole_};
    if (whole_.faces < 2 * kFewestLodFaces) return levels;
    const Snapper snapper(mesh_);
    const float radius = result_.sphere.radius;
    float reach = std::max(snapper.first_reach(), radius / 1024);
    for (; reach < radius && levels.size() < glsl::kMaxLods; reach *= 1.7F) {
      const Snapper::Result level = snapper.snapped(reach);
      if (!(level.share_kept >= kLeastAreaKept)) break;
      if (!is_worth_having(level.faces.size() / 3, levels.back().faces)) continue;
      levels.push_back(add_level(level));
      if (levels.back().faces < 2 * kFewestLodFaces) break;
    }
    return levels;
  }

  /// Those that have fewer faces than all with less error.
  glsl::Lods best_of(std::vector<Level> levels) const {
    std::ranges::stable_sort(levels, {}, &Level::error);
    glsl::Lods lods{};
    for (const Level& level : levels) {
      if (lods.count == glsl::kMaxLods) break;
      if (lods.count > 0 && !is_worth_having(level.faces, lods.face_count[lods.count - 1]))
        continue;
      lods.first_face[lods.count] = level.first_face;
      lods.face_count[lods.count] = level.faces;
      lods.error[lods.count++] = level.error / result_.sphere.radius;
    }
    return lods;
  }

  PieceMesh mesh_;
  std::size_t vertex_count_;
  const LevelOptions& options_;
  PieceLevels result_;
  Level whole_{};
};

}  // namespace

PieceLevels make_levels(std::span<const glsl::Vertex> vertices,
                        std::span<const std::uint32_t> faces, const LevelOptions& options) {
  return LevelMaker(vertices, faces, options).make();
}

}  // namespace oriel
