#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "protocol/field_table.hpp"
#include "protocol/limit_table.hpp"
#include "protocol/node_arrays.hpp"
#include "protocol/resource_store.hpp"
#include "protocol/scene_index.hpp"
#include "protocol/step.hpp"

namespace oriel {

/// Slots in `SceneVersion::producers`.
inline constexpr Slot kMainOwner = 0;
inline constexpr Slot kGuestOwner = 1;

/// The next version of a scene, while it is edited. `Scene` and `Mirror` are both built on it.
class SceneEditor {
 public:
  SceneEditor(std::size_t cache_bytes, BadPoses bad_poses);

  /// For the edits from now on. Until then the ceilings hold.
  void set_limits(const Limits& limits) { limits_ = limits; }

  /// Removes all that `owner` has, and gives its slot to a producer that starts afresh.
  void start_producer(Slot owner, std::string name);

  /// Throws and changes nothing, or edits the draft.
  void apply(Slot owner, const Edit& edit);

  /// Ends the owner's step: the draft becomes `version()`.
  void publish(Slot owner, std::uint64_t number, std::optional<double> time, bool cut);

  /// Takes the draft back to `version()`.
  void roll_back();
  /// Makes another the `version()`, and the draft.
  void adopt(VersionPtr version);

  const VersionPtr& version() const { return version_; }
  const SceneVersion& draft() const { return draft_; }
  const Patch& settings() const { return draft_.settings->layer; }
  const SceneNode* find_node(std::string_view name) const;
  const SceneMaterial* find_material(Slot owner, const std::string& name) const {
    return draft_.materials.get(materials_.find(owner, name));
  }
  const SceneNode* find_id(std::uint32_t id) const;
  bool owns_anything(Slot owner) const;
  ResourceStore& resources() { return resources_; }

  /// The names of the lights that would be removed with a node.
  std::vector<std::string> lights_under(std::string_view node) const;

  /// The patch, `checked`, with the store's copy of each texture.
  Patch whole_patch(const FieldTable& table, const Patch& given);

 private:
  /// `kNoSlot` if there is none.
  Slot node_slot(std::string_view name) const;

  // In edit_nodes.cpp.
  void edit(Slot owner, const AddNode& add);
  void edit(Slot owner, const UpdateNode& update);
  void edit(Slot owner, const RemoveNode& remove);
  Slot own_node(Slot owner, const std::string& name, const char* path) const;
  Slot checked_parent(Slot owner, const AddNode& add) const;
  Slot own_material(Slot owner, const std::string& name, const char* path = "material") const;
  /// Of a node that had `before` instances.
  void check_count(std::uint32_t before, std::uint32_t count) const;
  void check_resizable(Slot slot, const SceneNode& node) const;
  /// A node and its descendants.
  std::vector<Slot> family_of(Slot slot) const;
  void erase_node(Slot slot);

  // In edit_ids.cpp.
  /// For a node that is not yet in the draft, and will replace the one in `slot`, if any.
  std::uint32_t choose_ids(const SceneNode& node, std::uint32_t wanted, Slot slot) const;
  /// Moves the producer's next search past a node's new ids.
  void note_ids(const SceneNode& node, bool moved);

  // In edit_styles.cpp.
  /// Changes the style of a node that is not yet in the draft, and resolves it under its parent's.
  void patch_style(SceneNode& node, const Patch& patch);
  void hand_style_down(Slot slot);

  // In edit_fields.cpp.
  void edit(Slot owner, const SetMaterial& set);
  void edit(Slot owner, const RemoveMaterial& remove);
  void edit(Slot owner, const SetLight& set);
  void edit(Slot owner, const RemoveLight& remove);
  void edit(Slot owner, const SetSettings& set);
  void erase_material(Slot slot);
  void erase_light(Slot slot);
  void erase_settings(Slot owner);
  void cache_textures(const Patch& layer);

  /// The store's copy of a resource that may be only a hash.
  Resource whole(const Resource& resource, const std::string& path);

  BadPoses bad_poses_;
  Limits limits_;
  ResourceStore resources_;
  SceneVersion draft_;
  VersionPtr version_;
  NodeIndex nodes_;
  ItemIndex materials_;
  LightIndex lights_;
  std::uint64_t next_serial_ = 1;
  /// After the node that was last updated. Steps tend to go through nodes in order.
  Slot likely_slot_ = 0;
};

}  // namespace oriel
