// SceneEditor's edits of nodes. Each checks everything before it changes anything.

#include <fmt/core.h>

#include "protocol/checks.hpp"
#include "protocol/limits.hpp"
#include "protocol/scene_editor.hpp"
#include "protocol/text.hpp"
#include "protocol/texts.hpp"

namespace oriel {
namespace {

std::string owner_of(const SceneVersion& version, const SceneNode& node) {
  if (node.owner == kGuestOwner) return "a guest";
  return "the producer " + in_quotes(version.producers.get(node.owner)->name);
}

std::uint32_t diverged_count(const SceneNode& node) { return node.diverged.empty() ? 0 : 1; }

void check_camera(const Camera& camera) {
  validate(camera);
  if (camera.parent.empty()) return;
  throw Error(ErrorCode::invalid_argument, "camera.parent", "must be empty: its node carries it");
}

}  // namespace

Slot SceneEditor::own_node(Slot owner, const std::string& name, const char* path) const {
  const Slot slot = node_slot(name);
  const SceneNode* node = draft_.nodes.get(slot);
  if (node == nullptr) {
    throw Error(ErrorCode::unknown_name, path,
                fmt::format("no node is called {}{}", in_quotes(name), nodes_.suggest(name)));
  }
  if (node->owner != owner) {
    throw Error(ErrorCode::forbidden, path,
                fmt::format("{} belongs to {}", in_quotes(name), owner_of(draft_, *node)));
  }
  return slot;
}

Slot SceneEditor::checked_parent(Slot owner, const AddNode& add) const {
  if (add.parent.empty()) {
    if (!add.parent_instance) return kNoSlot;
    throw Error(ErrorCode::invalid_argument, "parent_instance", "needs a parent");
  }
  const Slot slot = own_node(owner, add.parent, "parent");
  const SceneNode* above = draft_.nodes.get(slot);
  if (add.parent_instance && *add.parent_instance >= above->count) {
    throw Error(
        ErrorCode::out_of_range, "parent_instance",
        fmt::format("is {}, but its parent has {} instances", *add.parent_instance, above->count));
  }
  if (!add.parent_instance && above->count != 1 && above->count != add.count) {
    throw Error(ErrorCode::invalid_argument, "count",
                fmt::format("is {}, but its parent has {} instances and needs one child for each",
                            add.count, above->count));
  }
  limits_.check(Limit::node_depth, above->depth + 1, "parent");
  return slot;
}

Slot SceneEditor::own_material(Slot owner, const std::string& name, const char* path) const {
  if (name.empty()) return kNoSlot;
  const Slot slot = materials_.find(owner, name);
  if (slot != kNoSlot) return slot;
  throw Error(
      ErrorCode::unknown_name, path,
      fmt::format("no material is called {}{}", in_quotes(name), materials_.suggest(owner, name)));
}

void SceneEditor::check_count(std::uint32_t before, std::uint32_t count) const {
  if (count <= before) return;
  limits_.check(Limit::instances, draft_.instance_count - before + count, "count");
  check_limit(count, kIdBlockSize - 1, "instances from one producer", "count");
}

void SceneEditor::check_resizable(Slot slot, const SceneNode& node) const {
  if (!nodes_.children_of(slot).empty() || !lights_.carried_by(slot).empty()) {
    throw Error(ErrorCode::invalid_argument, "count",
                fmt::format("must stay {} while the node carries nodes or lights", node.count));
  }
  const SceneNode* above = draft_.nodes.get(node.parent);
  if (above == nullptr || above->count == 1 || node.parent_instance) return;
  throw Error(ErrorCode::invalid_argument, "count",
              fmt::format("must stay {}, one for each instance of its parent", node.count));
}

void SceneEditor::edit(Slot owner, const AddNode& add) {
  check_name(add.name, "name");
  if (const SceneNode* other = find_node(add.name)) {
    throw Error(ErrorCode::name_in_use, "",
                other->owner == owner
                    ? "a node of this name exists already"
                    : "a node of this name belongs to " + owner_of(draft_, *other));
  }
  limits_.check(Limit::nodes, draft_.node_count + 1);
  check_count(0, add.count);
  check_name(add.layer, "layer");
  check_geometry(add.geometry);
  if (add.part_of_parent && add.parent.empty()) {
    throw Error(ErrorCode::invalid_argument, "part_of_parent", "needs a parent");
  }
  if (add.camera) check_camera(*add.camera);

  auto node = std::make_shared<SceneNode>();
  node->name = add.name;
  node->parent = checked_parent(owner, add);
  if (const SceneNode* above = draft_.nodes.get(node->parent)) node->depth = above->depth + 1;
  node->parent_instance = add.parent_instance;
  node->geometry = add.geometry;
  if (add.geometry.mesh) node->geometry.mesh = std::get<MeshPtr>(whole(add.geometry.mesh, "mesh"));
  node->material = own_material(owner, add.material);
  node->layer = add.layer;
  node->label = add.label;
  node->count = add.count;
  node->part_of_parent = add.part_of_parent;
  node->camera = add.camera;
  node->owner = owner;
  node->serial = next_serial_++;
  update_arrays(*node,
                {.instances = add.instances,
                 .vertices = add.vertices,
                 .diverged = add.diverged,
                 .vertex_scalars = add.vertex_scalars},
                bad_poses_);
  node->annotation = add.annotation;
  node->texts = add.texts;
  node->first_id = choose_ids(*node, add.first_id, kNoSlot);
  check_annotation(*node, true);
  patch_style(*node, add.style);

  note_ids(*node, false);
  ++draft_.node_count;
  draft_.instance_count += node->count;
  draft_.diverged_node_count += diverged_count(*node);
  const Slot slot = nodes_.slots().next();
  nodes_.add(slot, *node);
  draft_.nodes.set(slot, std::move(node));
}

void SceneEditor::edit(Slot owner, const UpdateNode& update) {
  const Slot slot = own_node(owner, update.name, "");
  likely_slot_ = slot + 1;
  const SceneNode& old = *draft_.nodes.get(slot);
  auto node = std::make_shared<SceneNode>(old);
  if (update.material) node->material = own_material(owner, *update.material);
  if (update.layer) {
    check_name(*update.layer, "layer");
    node->layer = *update.layer;
  }
  node->label = update.label.value_or(node->label);
  if (update.count) {
    check_count(old.count, *update.count);
    replace_instances(*node, *update.count);
    node->first_id = choose_ids(*node, update.first_id, slot);
    if (node->count != old.count || node->first_id != old.first_id) check_resizable(slot, old);
  }
  update_arrays(*node, update, bad_poses_);
  if (!update.texts.empty()) node->texts = update.texts;
  check_annotation(*node, !update.texts.empty() || old.count != node->count);
  if (!update.style.empty()) patch_style(*node, update.style);

  if (update.count) {
    nodes_.change_ids(slot, old, *node);
    if (node->first_id != old.first_id) note_ids(*node, true);
    draft_.instance_count = draft_.instance_count - old.count + node->count;
  }
  nodes_.change_style(old.style.get(), node->style.get());
  nodes_.change_material(old.material, node->material);
  draft_.diverged_node_count += diverged_count(*node) - diverged_count(old);
  draft_.nodes.set(slot, std::move(node));
  if (!update.style.empty()) hand_style_down(slot);
}

void SceneEditor::edit(Slot owner, const RemoveNode& remove) {
  for (const Slot slot : family_of(own_node(owner, remove.name, ""))) erase_node(slot);
}

std::vector<Slot> SceneEditor::family_of(Slot slot) const {
  std::vector<Slot> family{slot};
  for (std::size_t i = 0; i < family.size(); ++i) {
    for (const Slot child : nodes_.children_of(family[i])) family.push_back(child);
  }
  return family;
}

std::vector<std::string> SceneEditor::lights_under(std::string_view node) const {
  std::vector<std::string> names;
  for (const Slot slot : family_of(nodes_.find(node))) {
    for (const Slot light : lights_.carried_by(slot))
      names.push_back(draft_.lights.get(light)->name);
  }
  return names;
}

void SceneEditor::erase_node(Slot slot) {
  const SceneNode& node = *draft_.nodes.get(slot);
  // Into the cache, for the next run of the same script.
  if (node.geometry.mesh) resources_.add(node.geometry.mesh);
  if (node.own_style) cache_textures(*node.own_style);
  for (const Slot light : lights_.carried_by(slot)) erase_light(light);
  --draft_.node_count;
  draft_.instance_count -= node.count;
  draft_.diverged_node_count -= diverged_count(node);
  nodes_.remove(slot, node);
  draft_.nodes.set(slot, nullptr);
}

}  // namespace oriel
