#pragma once

#include "protocol/scene_version.hpp"
#include "protocol/step.hpp"

namespace oriel {

/// What to do with a pose that is NaN, infinite or has a zero quaternion.
enum class BadPoses : std::uint8_t { refuse, keep_last };

/// Throws unless the kind is known and its extents suit it.
void check_geometry(const Geometry& geometry);

/// Gives the node so many instances, with no arrays yet.
void replace_instances(SceneNode& node, std::uint32_t count);

/// Validates the update's arrays and masks, and puts them into the node, sharing their memory.
/// If it throws, the node is to be discarded.
void update_arrays(SceneNode& node, const UpdateNode& update, BadPoses bad_poses);

}  // namespace oriel
