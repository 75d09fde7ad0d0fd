#pragma once

#include <glm/matrix.hpp>
#include <optional>
#include <vector>

#include "protocol/picture.hpp"
#include "protocol/transforms.hpp"

namespace oriel {

/// How often an instance has been teleported.
inline std::uint32_t jumps_of(const SceneNode& node, std::uint32_t index) {
  return node.jumps.empty() ? 0 : node.jumps[index];
}

/// Whether a node or one of its ancestors differs between two versions.
inline bool may_have_moved(const SceneVersion& earlier, const SceneVersion& now, Slot slot) {
  for (; slot != kNoSlot; slot = now.nodes.get(slot)->parent) {
    if (earlier.nodes.get(slot) != now.nodes.get(slot)) return true;
  }
  return false;
}

/// From where a point on an instance is now to where it was in an earlier version of the episode.
/// None if the instance is new, was teleported, or has no size.
inline std::optional<Transform> earlier_from_now(const SceneVersion& earlier,
                                                 const SceneVersion& now, Slot slot,
                                                 std::uint32_t index) {
  Slot at_slot = slot;
  for (Rider at{now.nodes.get(slot), index}; at.node != nullptr; at = at.up(now)) {
    const SceneNode* was = earlier.nodes.get(at_slot);
    if (was == nullptr || was->serial != at.node->serial || was->count != at.node->count ||
        jumps_of(*was, at.index) != jumps_of(*at.node, at.index)) {
      return std::nullopt;
    }
    at_slot = at.node->parent;
  }
  const Transform placed = world_transform(now, *now.nodes.get(slot), index);
  if (glm::determinant(placed.linear) == 0) return std::nullopt;
  const glm::dmat3 inverse = glm::inverse(placed.linear);
  return world_transform(earlier, *earlier.nodes.get(slot), index) *
         Transform{inverse, -(inverse * placed.position)};
}

/// Where those `cameras` were in an earlier version, as far as bodies that they ride on or follow
/// have carried them since. A teleport carries them nowhere. In scene_queries.cpp.
std::vector<Camera> earlier_cameras(const SceneVersion& earlier, const SceneVersion& version,
                                    const Picture& picture, std::vector<Camera> cameras);

}  // namespace oriel
