#pragma once

#include <span>

#include "protocol/scene_version.hpp"
#include "renderer/geometry/features.hpp"
#include "renderer/geometry/mesh_store.hpp"
#include "renderer/materials/material_table.hpp"

namespace oriel {

/// One node's run of the instance and look tables: all its instances for its first piece, then all
/// for the second, and so on. A shape is one piece.
struct NodeRecords {
  const SceneVersion& version;
  const SceneNode& node;
  /// Null for a shape.
  const DeviceMesh* mesh;
  std::span<glsl::Instance> instances;
  std::span<glsl::Look> looks;
};

/// A capsule's half length over its radius.
inline float stretch_of(const Geometry& geometry) {
  if (geometry.kind != ShapeKind::capsule) return 0;
  return std::max(geometry.half_extents[2] / geometry.half_extents[0] - 1, 0.0F);
}

/// Writes the looks and the instances' flags, and returns what they use.
SceneFeatures write_looks(const NodeRecords& records, const MaterialTable& materials);

/// Writes where the instances are, and whether each is mirrored.
void write_poses(const NodeRecords& records);

}  // namespace oriel
