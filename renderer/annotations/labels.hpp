#pragma once

#include <span>

#include "protocol/scene_version.hpp"
#include "renderer/annotations/marks.hpp"

namespace oriel {

/// Adds the labels that a camera sees, nearest first.
void add_labels(const SceneVersion& version, std::span<const SceneNode* const> nodes,
                const Camera& camera, Typesetter& typesetter, Marks& marks);

}  // namespace oriel
