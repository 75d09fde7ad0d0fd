#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "renderer/geometry/instance_order.hpp"
#include "renderer/geometry/node_records.hpp"

namespace oriel {

/// One scene's instances, flattened into the world, on the CPU and on the device. Moving or
/// recolouring a node costs only its own records; adding or removing one lays all out again.
class InstanceTable {
 public:
  /// Brings it up to date with `now`, from `before`, which it holds. `materials` is already so.
  /// True if anything changed.
  bool update(const SceneVersion& before, const SceneVersion& now, const MaterialTable& materials,
              MeshStore& meshes);

  std::span<const glsl::Instance> instances() const { return instances_; }
  std::span<const glsl::Look> looks() const { return looks_; }
  const InstanceOrder& order() const { return order_; }
  Extent extent(std::uint32_t world, const LayerFilter& layers) {
    return order_.extent(world, layers, instances_);
  }
  SceneFeatures features(const LayerFilter& layers) const;

  void bind() const;

 private:
  struct PlacedNode {
    std::uint32_t first = 0;
    std::uint32_t records = 0;
    std::shared_ptr<DeviceMesh> mesh;
    std::vector<Slot> children;
    SceneFeatures features;
    /// Its layer's, in `layer_features_`.
    SceneFeatures* layer = nullptr;
    bool moved = false;
    bool restyled = false;
  };

  /// Notes what a change to one node outdates. True if that is the layout.
  bool note_change(Slot slot, const SceneNode* before, const SceneNode* now, MeshStore& meshes);
  void mark(Slot slot, bool moved, bool restyled);
  void lay_out(const SceneVersion& version);
  void write_marked(const SceneVersion& version, const MaterialTable& materials);

  std::vector<PlacedNode> nodes_;
  std::vector<Slot> marked_;
  std::map<std::string, SceneFeatures> layer_features_;
  std::vector<glsl::Instance> instances_;
  std::vector<glsl::Look> looks_;
  InstanceOrder order_;
  gl::Table instance_table_{"instances", 4};
  gl::Table look_table_{"looks", 4};
};

}  // namespace oriel
