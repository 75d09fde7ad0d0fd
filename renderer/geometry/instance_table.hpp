#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "renderer/geometry/disturbance.hpp"
#include "renderer/geometry/instance_order.hpp"
#include "renderer/geometry/node_records.hpp"
#include "renderer/geometry/record_layout.hpp"
#include "renderer/gl/mirrored_table.hpp"

namespace oriel {

/// One scene's instances, flattened into the world, on the CPU and on the device. Adding, removing,
/// resizing, moving or recolouring a node costs only its own records and its descendants'.
class InstanceTable {
 public:
  explicit InstanceTable(bool device_is_cpu)
      : instance_table_("instances", device_is_cpu), look_table_("looks", device_is_cpu) {}

  /// Brings it up to date with `now`, from `before`, which it holds. `materials` is already so.
  /// True if anything changed.
  bool update(const SceneVersion& before, const SceneVersion& now, const MaterialTable& materials,
              MeshStore& meshes);

  /// Of the last update that changed anything.
  const Disturbance& disturbance() const { return disturbance_; }

  /// Records that no selection names hold nothing of use.
  std::span<const glsl::Instance> instances() const { return instances_; }
  std::span<const glsl::Look> looks() const { return looks_; }
  const StyleTable& styles() const { return styles_; }
  const InstanceOrder& order() const { return order_; }
  Extent extent(std::uint32_t world, const LayerFilter& layers) {
    return order_.extent(world, layers, instances_);
  }
  SceneFeatures features(const LayerFilter& layers) const;

  /// For each slot, whether it is one of the named nodes or descends from one. Empty for no names.
  std::vector<bool> subtrees(const SceneVersion& version,
                             const std::vector<std::string>& names) const;

  /// A node's run of records, laid out as `NodeRecords` says.
  struct Run {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
  };
  Run run_of(Slot slot) const { return nodes_[slot].run; }
  const SceneFeatures& features_of(Slot slot) const { return nodes_[slot].features; }
  /// Null for a node without one.
  const DeviceMesh* mesh_of(Slot slot) const { return nodes_[slot].mesh.get(); }

  void bind() const;

 private:
  /// What is outdated of a node, and so of its descendants.
  enum Outdated : std::uint8_t { kPoses = 1, kLooks = 2, kPlace = 4, kScalars = 8, kAll = 15 };

  struct PlacedNode {
    Run run;
    /// Its key in the layout, while it has records.
    std::uint32_t first_id = 0;
    std::uint32_t place_among_siblings = 0;
    std::shared_ptr<DeviceMesh> mesh;
    std::vector<Slot> children;
    SceneFeatures features;
    std::uint8_t outdated = 0;
    bool was_resized = false;
  };

  void note_change(Slot slot, const SceneNode* before, const SceneNode* now, MeshStore& meshes);
  void reparent(Slot slot, Slot from, Slot to);
  void mark(Slot slot, unsigned outdated);
  void mark_users_of_edited(const SceneVersion& now, const MaterialTable& materials);
  /// Starts `disturbance_` with the marked records as they are, and gives their runs.
  std::vector<Run> begin_disturbance();
  void place_marked(const SceneVersion& version);
  void write_marked(const SceneVersion& version, const MaterialTable& materials);
  void write_marked_poses(const SceneVersion& version, const MaterialTable& materials);
  NodeRecords records_of(const SceneVersion& version, Slot slot) const;
  void sum_features(const SceneVersion& version);

  std::vector<PlacedNode> nodes_;
  std::vector<Slot> marked_;
  std::map<std::string, SceneFeatures> layer_features_;
  bool features_outdated_ = false;
  Disturbance disturbance_;
  RecordLayout layout_;
  InstanceOrder order_;
  StyleTable styles_;
  gl::MirroredTable instance_table_;
  gl::MirroredTable look_table_;
  std::span<glsl::Instance> instances_;
  std::span<glsl::Look> looks_;
};

}  // namespace oriel
