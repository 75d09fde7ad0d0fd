#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "renderer/geometry/instance_table.hpp"
#include "renderer/glass/mesh_trees.hpp"

namespace oriel {

/// What a material of glass is to a ray.
struct Medium {
  /// Otherwise it is a thin sheet, and the rest means nothing.
  bool solid = false;
  std::uint32_t priority = 0;
  std::uint32_t volume_id = 0;
  float ior = 1;
  glm::vec3 absorption{0};

  bool operator==(const Medium&) const = default;
};

/// By the material's slot; none for one that is not glass. Empty if no material is.
using Media = std::vector<std::optional<Medium>>;
Media media_of(const SceneVersion& version);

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
void add_bodies(const SceneVersion& version, Slot slot, const InstanceTable& table,
                const Media& media, MeshTree* tree, bool all, PlacedBodies& bodies);

/// Counts the solids among one world's bodies. Throws, naming a node, unless each is closed, wound
/// outward and of one medium.
std::size_t check_solids(const SceneVersion& version, const InstanceTable& table,
                         std::span<const PlacedBody> bodies);

}  // namespace oriel
