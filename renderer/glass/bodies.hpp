#pragma once

#include <map>
#include <span>
#include <vector>

#include "renderer/geometry/instance_table.hpp"
#include "renderer/glass/mesh_trees.hpp"

namespace oriel {

/// One record of the instance table, as an item of a tree.
struct PlacedBody {
  glsl::Body body;
  Slot node = kNoSlot;
  bool glass = false;
  bool has_volume_id = false;
  /// It is the first of its instance's records with its medium, and stands for them all.
  bool leads = false;
  /// Then, if it is a mesh or a plane, their faces.
  const Shell* shell = nullptr;
  std::uint32_t triangles = 0;
  /// In its own frame.
  FloatBounds box;
};

/// By world.
using PlacedBodies = std::map<std::int32_t, std::vector<PlacedBody>>;

/// Adds a node's records: those of glass, or `all`. A node with a mesh has a `tree`.
void add_bodies(const SceneVersion& version, Slot slot, const InstanceTable& table, MeshTree* tree,
                bool all, PlacedBodies& bodies);

/// Counts the solids among one world's bodies. Throws, naming a node, unless each is closed, wound
/// outward and of one medium.
std::size_t check_solids(const SceneVersion& version, const InstanceTable& table,
                         std::span<const PlacedBody> bodies);

}  // namespace oriel
