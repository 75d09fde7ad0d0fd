#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "protocol/annotation.hpp"
#include "protocol/array.hpp"
#include "protocol/camera.hpp"
#include "protocol/geometry.hpp"
#include "protocol/instances.hpp"
#include "protocol/landings.hpp"
#include "protocol/layer_filter.hpp"
#include "protocol/slot_table.hpp"
#include "protocol/value.hpp"

namespace oriel {

// Generated. Only code that reads their fields includes their headers.
struct Light;
struct Material;
// In protocol/style.hpp, for the same reason.
struct NodeStyle;

struct SceneNode {
  std::string name;
  /// A parent has one instance, which carries all of this node's, or as many as this node.
  Slot parent = kNoSlot;
  /// 1 with no parent.
  std::uint32_t depth = 1;
  /// Or else the parent has any number, and this one carries all.
  std::optional<std::uint32_t> parent_instance;
  Geometry geometry;
  /// With none, a default material, which is light grey unless the instances have colours.
  Slot material = kNoSlot;
  std::string layer{kDefaultLayer};
  std::uint32_t label = 0;
  /// It may be 0. Where it differs between two versions, no instance continues an earlier one.
  std::uint32_t count = 1;
  /// Instance i has the id `first_id + i`. Ids are unique in a scene and never 0. They also
  /// decide which of two surfaces at the same depth is seen.
  std::uint32_t first_id = 0;
  Instances instances;
  /// Positions that replace the mesh's, as many as it has; or none.
  Array<float> vertices;
  /// One for each vertex of the mesh, if its instances have no scalars; or none.
  Array<float> vertex_scalars;
  /// The least and the greatest of its finite scalars or, if a height map has none, of its heights.
  std::optional<std::array<float, 2>> scalar_extent;
  /// Not 0 for an instance whose simulation diverged, which keeps its last good pose. It has a
  /// row for every instance, or is empty if none did.
  Array<std::uint8_t> diverged;
  /// A row for every instance, or none for all 0. Where it differs between two versions, the
  /// instance was teleported in between, and its motion is neither interpolated nor blurred.
  Array<std::uint32_t> jumps;
  /// Its pixels show the id and label of its nearest ancestor without this flag: those of the
  /// instance that carries it. Only a node with a parent has it.
  bool part_of_parent = false;
  /// A camera that goes by the node's name, posed in the node's frame; or null.
  std::shared_ptr<const Camera> camera;
  /// The fields of its style that it sets itself, and the style with what it inherits; or null.
  std::shared_ptr<const Patch> own_style;
  std::shared_ptr<const NodeStyle> style;
  Annotation annotation = Annotation::none;
  /// Of labels: one for every instance, or one for all. See protocol/texts.hpp.
  Array<char> texts;
  /// In `SceneVersion::producers`.
  Slot owner = kNoSlot;
  /// Tells this node from others that had its slot. A parent's is lower than its children's.
  std::uint64_t serial = 0;
};

struct SceneMaterial {
  std::string name;
  /// Never null.
  std::shared_ptr<const Material> values;
  /// The fields that were set.
  Patch layer;
  Slot owner = kNoSlot;
};

struct SceneLight {
  std::string name;
  std::shared_ptr<const Light> values;
  Patch layer;
  Slot owner = kNoSlot;
  /// With a parent, position and direction are in that node's frame, and each of its instances
  /// carries one light, in that instance's world. The light is removed with the node.
  Slot parent = kNoSlot;
};

struct SceneSettings {
  /// The scene's layer, for `resolve_settings`.
  Patch layer;
  /// The producer that last set each field.
  std::map<std::string, Slot, std::less<>> owners;
};

/// The owner of some content. Its slot is the number of its block of ids.
struct SceneProducer {
  /// Empty for the guests, who share one.
  std::string name;
  /// Of its last step.
  std::uint64_t step = 0;
  double time = 0;
  /// Where, within its block, the search for a new node's ids starts.
  std::uint32_t next_id = 1;
  /// The same for nodes whose count is likely to change; 0 before the first.
  std::uint32_t next_elastic_id = 0;
};

/// A scene after one step. It never changes, and shares what the step left alone with the version
/// before. Any thread may read it.
struct SceneVersion {
  SlotTable<SceneNode> nodes;
  SlotTable<SceneMaterial> materials;
  SlotTable<SceneLight> lights;
  SlotTable<SceneProducer> producers;
  /// Never null.
  std::shared_ptr<const SceneSettings> settings = no_settings();
  /// The number and the simulation time, in seconds, of the last step that a producer sent.
  std::uint64_t step = 0;
  double time = 0;
  /// Goes up at a cut, when a producer's time goes backwards, and when its content is replaced.
  std::uint64_t episode = 0;
  /// Over all nodes.
  std::uint64_t instance_count = 0;
  std::uint32_t node_count = 0;
  std::uint32_t diverged_node_count = 0;
  Landings landings;

  static std::shared_ptr<const SceneSettings> no_settings() {
    static const auto empty = std::make_shared<const SceneSettings>();
    return empty;
  }
};

using VersionPtr = std::shared_ptr<const SceneVersion>;

}  // namespace oriel
