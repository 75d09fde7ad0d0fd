#pragma once

#include <span>
#include <vector>

#include "protocol/color_map.hpp"
#include "protocol/scene_version.hpp"
#include "renderer/geometry/features.hpp"
#include "renderer/geometry/mesh_store.hpp"
#include "renderer/materials/material_table.hpp"
#include "renderer/styles/style_table.hpp"

namespace oriel {

/// Enough instances to be worth a thread.
inline constexpr std::uint32_t kThreadShare = 1 << 14;

/// One node's run of the instance and look tables: all its instances for its first piece, then all
/// for the second, and so on. A shape is one piece.
struct NodeRecords {
  const SceneVersion& version;
  Slot slot;
  const SceneNode& node;
  /// Null for a shape.
  const DeviceMesh* mesh;
  std::span<glsl::Instance> instances;
  std::span<glsl::Look> looks;
};

/// A capsule's half length over its radius, or the mark of a line, an arrow or a contact.
inline float stretch_of(const Geometry& geometry) {
  if (geometry.form == Form::contacts) return glsl::kContactGlyph;
  if (geometry.form == Form::lines || geometry.form == Form::arrows) return glsl::kGlyph;
  if (geometry.kind != ShapeKind::capsule) return 0;
  return std::max(geometry.half_extents[2] / geometry.half_extents[0] - 1, 0.0F);
}

/// After the node's style; or `kNoSlot`.
Slot material_of_piece(const NodeRecords& records, std::size_t piece);

/// Writes the looks, the style and the instances' flags, and returns what they use.
SceneFeatures write_looks(const NodeRecords& records, const MaterialTable& materials,
                          StyleTable& styles);

/// After that, for a node in which nothing else has changed. It touches no instance record.
void write_scalars(const NodeRecords& records);

/// Whether `write_looks` would write the same for two states of a node, given the same materials.
/// They may differ in the values of their instances' scalars.
bool same_looks(const SceneNode& a, const SceneNode& b);

/// Whether its looks depend on a material whose slot is flagged.
bool uses_any(const SceneNode& node, const std::vector<bool>& materials);

/// Writes where a range of the instances are, and whether each is mirrored. Ranges may be written
/// side by side.
void write_poses(const NodeRecords& records, std::uint32_t first, std::uint32_t end);

/// Starts to fetch from memory what that will read.
void prefetch_for_poses(const NodeRecords& records);

/// After `write_poses`, widens their bounds to hold what turns to the camera or sways in any wind.
void widen_bounds(const NodeRecords& records, const MaterialTable& materials, std::uint32_t first,
                  std::uint32_t end);

}  // namespace oriel
