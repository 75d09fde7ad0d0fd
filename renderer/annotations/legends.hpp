#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "renderer/annotations/annotated_nodes.hpp"
#include "renderer/annotations/marks.hpp"

namespace oriel {

/// The colour bar of one node's scalars.
struct Legend {
  const SceneNode* node;
  /// The scalars at its foot and at its head.
  std::array<float, 2> range;
};

/// Of those nodes that have scalars.
std::vector<Legend> legends_of(std::span<const SceneNode* const> nodes);

/// Stacks the legends of the camera's world down the right side of its picture, and then in more
/// columns. Of those that would look the same, it draws one.
void add_legends(const RenderJob& job, std::span<const Legend> legends, const Camera& camera,
                 Typesetter& typesetter, Marks& marks);

}  // namespace oriel
