#include "protocol/scene_index.hpp"

#include "protocol/limits.hpp"
#include "protocol/style.hpp"
#include "protocol/text.hpp"

namespace oriel {
namespace {

/// A misspelling in a huge scene must still be refused quickly.
constexpr std::size_t kMostCandidates = 10000;

std::vector<Slot> paired_with(const std::set<std::pair<Slot, Slot>>& pairs, Slot first) {
  std::vector<Slot> slots;
  for (auto at = pairs.lower_bound({first, 0}); at != pairs.end() && at->first == first; ++at) {
    slots.push_back(at->second);
  }
  return slots;
}

}  // namespace

Slot ItemIndex::find(Slot owner, const std::string& name) const {
  const auto found = by_name_.find({owner, name});
  return found == by_name_.end() ? kNoSlot : found->second;
}

std::vector<Slot> ItemIndex::owned_by(Slot owner) const {
  std::vector<Slot> slots;
  const auto end = by_name_.lower_bound({owner + 1, ""});
  for (auto at = by_name_.lower_bound({owner, ""}); at != end; ++at) slots.push_back(at->second);
  return slots;
}

std::string ItemIndex::suggest(Slot owner, std::string_view name) const {
  std::vector<std::string_view> names;
  const auto end = by_name_.lower_bound({owner + 1, ""});
  for (auto at = by_name_.lower_bound({owner, ""}); at != end && names.size() < kMostCandidates;
       ++at) {
    names.push_back(at->first.second);
  }
  return suggestion(name, names);
}

void LightIndex::add(Slot slot, const SceneLight& light) {
  ItemIndex::add(slot, light);
  if (light.parent != kNoSlot) node_and_light_.emplace(light.parent, slot);
}

void LightIndex::remove(Slot slot, const SceneLight& light) {
  ItemIndex::remove(slot, light);
  node_and_light_.erase({light.parent, slot});
}

std::vector<Slot> LightIndex::carried_by(Slot node) const {
  return paired_with(node_and_light_, node);
}

void NodeIndex::add(Slot slot, const SceneNode& node) {
  slots_.take(slot);
  by_name_.emplace(node.name, slot);
  add_ids(slot, node);
  if (node.parent != kNoSlot) parent_and_child_.emplace(node.parent, slot);
  change_material(kNoSlot, node.material);
  change_style(nullptr, node.style.get());
}

void NodeIndex::remove(Slot slot, const SceneNode& node) {
  slots_.give(slot);
  by_name_.erase(node.name);
  remove_ids(slot, node);
  parent_and_child_.erase({node.parent, slot});
  change_material(node.material, kNoSlot);
  change_style(node.style.get(), nullptr);
}

void NodeIndex::add_ids(Slot slot, const SceneNode& node) {
  if (node.count == 0) {
    owner_and_empty_node_.emplace(node.owner, slot);
  } else {
    by_last_id_.emplace(node.first_id + (node.count - 1), IdRange{node.first_id, slot});
  }
}

void NodeIndex::remove_ids(Slot slot, const SceneNode& node) {
  if (node.count == 0) {
    owner_and_empty_node_.erase({node.owner, slot});
  } else {
    by_last_id_.erase(node.first_id + (node.count - 1));
  }
}

void NodeIndex::change_ids(Slot slot, const SceneNode& from, const SceneNode& to) {
  remove_ids(slot, from);
  add_ids(slot, to);
}

void NodeIndex::change_material(Slot from, Slot to) {
  if (from != kNoSlot) --material_users_[from];
  if (to == kNoSlot) return;
  if (to >= material_users_.size()) material_users_.resize(to + 1);
  ++material_users_[to];
}

void NodeIndex::change_style(const NodeStyle* from, const NodeStyle* to) {
  if (from == to) return;
  if (from != nullptr) {
    for (const Slot material : from->materials()) change_material(material, kNoSlot);
  }
  if (to != nullptr) {
    for (const Slot material : to->materials()) change_material(kNoSlot, material);
  }
}

Slot NodeIndex::find(std::string_view name) const {
  const auto found = by_name_.find(name);
  return found == by_name_.end() ? kNoSlot : found->second;
}

Slot NodeIndex::find_id(std::uint32_t id) const {
  const auto found = by_last_id_.lower_bound(id);
  return found != by_last_id_.end() && found->second.first <= id ? found->second.slot : kNoSlot;
}

std::vector<Slot> NodeIndex::children_of(Slot parent) const {
  return paired_with(parent_and_child_, parent);
}

std::vector<Slot> NodeIndex::owned_by(Slot owner) const {
  std::vector<Slot> slots = paired_with(owner_and_empty_node_, owner);
  for (auto at = by_last_id_.lower_bound(owner * kIdBlockSize);
       at != by_last_id_.end() && at->first / kIdBlockSize == owner; ++at) {
    slots.push_back(at->second.slot);
  }
  return slots;
}

std::uint32_t NodeIndex::users_of(Slot material) const {
  return material < material_users_.size() ? material_users_[material] : 0;
}

std::string NodeIndex::suggest(std::string_view name) const {
  std::vector<std::string_view> names;
  for (auto at = by_name_.begin(); at != by_name_.end() && names.size() < kMostCandidates; ++at) {
    names.push_back(at->first);
  }
  return suggestion(name, names);
}

std::optional<std::uint32_t> NodeIndex::free_ids(std::uint64_t first, std::uint32_t count,
                                                 std::uint64_t end, Slot mover) const {
  for (auto at = by_last_id_.lower_bound(static_cast<std::uint32_t>(first)); first + count <= end;
       ++at) {
    if (at == by_last_id_.end() || first + count <= at->second.first) {
      return static_cast<std::uint32_t>(first);
    }
    if (at->second.slot != mover) first = std::uint64_t{at->first} + 1;
  }
  return std::nullopt;
}

}  // namespace oriel
