#pragma once

#include <span>
#include <vector>

#include "protocol/scene_version.hpp"
#include "renderer/annotations/records.hpp"

namespace oriel {

/// The first 16 grids that a camera sees.
std::vector<glsl::GridRecord> grid_records(const SceneVersion& version,
                                           std::span<const SceneNode* const> nodes,
                                           const Camera& camera);

}  // namespace oriel
