// A node's own vertices, heights and scalars.
#pragma once

#include <span>
#include <vector>

#include "protocol/scene_version.hpp"
#include "protocol/step.hpp"

namespace oriel {

/// Parts of `update_arrays`, in this order.
void update_vertices(SceneNode& node, const UpdateNode& update);
void update_scalars(SceneNode& node, const UpdateNode& update);

/// Two states of a mesh are compared in blocks of so many vertices.
inline constexpr std::size_t kBlockVertices = 64;

/// In rising order, the blocks whose bytes differ; all, if `before` is empty.
std::vector<std::uint32_t> changed_blocks(std::span<const float> before,
                                          std::span<const float> now);

/// Fills in what takes a node's vertices from `before` to `now`. For a height map that is only the
/// heights that differ, however many edits lie between the two.
void add_vertex_changes(UpdateNode& update, const SceneNode& before, const SceneNode& now);

}  // namespace oriel
