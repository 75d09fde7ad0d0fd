#pragma once

#include "protocol/scene_version.hpp"
#include "renderer/materials/material_table.hpp"

namespace oriel {

/// What a node's style adds to each of its instances.
struct DeviceStyle {
  /// With `glsl::kStyled`, the record is needed.
  std::uint32_t flags = 0;
  Features features;
  /// Shading needs its triangles or its UVs.
  bool patterned = false;
  glsl::StyleRecord record{};

  /// An instance's flags, from those that its material and colour give it.
  std::uint32_t applied_to(std::uint32_t own) const;
};

DeviceStyle device_style(const SceneNode& node, const MaterialTable& materials);

}  // namespace oriel
