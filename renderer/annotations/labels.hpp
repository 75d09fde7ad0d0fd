#pragma once

#include <span>

#include "renderer/annotations/annotated_nodes.hpp"
#include "renderer/annotations/marks.hpp"

namespace oriel {

/// Adds the labels that a camera sees, nearest first.
void add_labels(const RenderJob& job, std::span<const SceneNode* const> nodes, const Camera& camera,
                Typesetter& typesetter, Marks& marks);

}  // namespace oriel
