#pragma once

#include <memory>
#include <span>
#include <vector>

#include "renderer/lighting/texels.hpp"
#include "renderer/materials/material_table.hpp"

namespace oriel {

/// One scene's decals as a part of the lighting table: see shaders/decals/records.glsl.
class DecalTable {
 public:
  /// What shading needs for these nodes' decals.
  static Features features(const SceneVersion& version, std::span<const SceneNode* const> nodes,
                           const MaterialTable& materials);

  /// The nodes are in the order in which they were added. The result is the last call's if no decal
  /// has changed since, and null for no nodes. Throws if there are too many decals.
  std::shared_ptr<const LightingTexels> texels(const VersionPtr& version,
                                               std::span<const SceneNode* const> nodes,
                                               const MaterialTable& materials);

 private:
  /// All that the texels follow from: each node and its ancestors, and its material.
  struct Sources {
    std::vector<const void*> items;
    std::vector<glm::uvec4> looks;

    bool operator==(const Sources&) const = default;
  };

  Sources sources_;
  /// Keeps those addresses from being used again.
  VersionPtr version_;
  std::shared_ptr<const LightingTexels> texels_;
};

}  // namespace oriel
