#pragma once

#include <map>
#include <string>
#include <vector>

#include "protocol/scene_version.hpp"
#include "schemas/style.hpp"

namespace oriel {

/// A node's style, with all that it inherits. Nodes that set nothing share their parent's.
struct NodeStyle {
  /// The fields that it or an ancestor sets.
  Patch layer;
  Style values;
  /// The materials that `values` names.
  Slot material = kNoSlot;
  Slot overlay = kNoSlot;
  std::map<std::string, Slot, std::less<>> remap;

  /// All of those; some may be `kNoSlot`.
  std::vector<Slot> materials() const;
};

const Style& style_of(const SceneNode& node);

/// Whether cameras see it, and not only its shadow.
inline bool is_seen(const Style& style) {
  return style.visible && style.shadows != ShadowMode::only;
}

/// The node's material, after its style's override and remap; or `kNoSlot`.
Slot drawn_material(const SceneVersion& version, const SceneNode& node);

/// The patch that takes one node's own fields to another's. Either may be null.
Patch style_difference(const Patch* before, const Patch* now);

}  // namespace oriel
