#include "renderer/geometry/deformation.hpp"

#include <algorithm>
#include <utility>

#include "protocol/mesh_points.hpp"
#include "protocol/node_vertices.hpp"

namespace oriel {
namespace {

/// In sources. Sending so many is quicker than starting another transfer.
constexpr std::uint32_t kWidestSourceGap = 2048;

std::vector<IndexRange> sources_in(std::span<const std::uint32_t> blocks, std::size_t count) {
  std::vector<IndexRange> runs;
  for (const std::uint32_t block : blocks) {
    const auto first = static_cast<std::uint32_t>(block * kBlockVertices);
    if (runs.empty() || first > runs.back().end + kWidestSourceGap) runs.emplace_back();
    runs.back().add({first, static_cast<std::uint32_t>(std::min(first + kBlockVertices, count))});
  }
  return runs;
}

}  // namespace

Deformation::Change Deformation::move(const Deformable& mesh, const Array<float>& positions,
                                      MeshOutline& outline) {
  const std::vector<std::uint32_t> blocks = changed_blocks(positions_.span(), positions.span());
  positions_ = positions;
  fit_pieces(mesh.dependents, blocks);
  FloatBounds whole;
  for (const Enclosures& piece : pieces_) whole.add(piece.box);
  const glm::vec3 old_origin = std::exchange(outline.origin, far_center(whole));
  for (std::size_t i = 0; i < pieces_.size(); ++i) {
    outline.spheres[i] = {pieces_[i].sphere.center - outline.origin, pieces_[i].sphere.radius};
  }

  Change change{.sources = sources_in(blocks, positions.size() / 3)};
  for (const std::uint32_t block : blocks)
    change.vertices.add(mesh.dependents.block_vertices[block]);
  if (outline.origin != old_origin) change.vertices = mesh.all_vertices();
  return change;
}

void Deformation::fit_pieces(const Dependents& dependents, std::span<const std::uint32_t> blocks) {
  std::vector<bool> changed(dependents.block_vertices.size());
  for (const std::uint32_t block : blocks) changed[block] = true;
  const auto has_changed = [&](std::uint32_t block) -> bool { return changed[block]; };
  const auto position = [all = positions_.span()](std::uint32_t source) {
    return vec3_at(all, source);
  };
  pieces_.resize(dependents.piece_sources.size());
  for (std::size_t i = 0; i < pieces_.size(); ++i) {
    if (std::ranges::none_of(dependents.piece_blocks[i], has_changed)) continue;
    pieces_[i].sphere = sphere_around(dependents.piece_sources[i], position, pieces_[i].box);
  }
}

}  // namespace oriel
