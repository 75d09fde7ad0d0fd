// SceneEditor's edits of materials, lights and settings. Each checks everything before it changes
// anything.

#include <fmt/core.h>

#include "protocol/checks.hpp"
#include "protocol/field_table.hpp"
#include "protocol/light_checks.hpp"
#include "protocol/limits.hpp"
#include "protocol/scene_editor.hpp"
#include "protocol/text.hpp"
#include "schemas/light.hpp"
#include "schemas/material.hpp"

namespace oriel {
namespace {

Slot own_item(const ItemIndex& index, Slot owner, const std::string& name) {
  const Slot slot = index.find(owner, name);
  if (slot != kNoSlot) return slot;
  throw Error(ErrorCode::unknown_name, "", "it does not exist" + index.suggest(owner, name));
}

/// A guest reaches the producers' items too, as long as only one has the name.
Slot settable_item(const ItemIndex& index, Slot owner, const std::string& name) {
  if (owner != kGuestOwner || index.find(owner, name) != kNoSlot)
    return own_item(index, owner, name);
  Slot found = kNoSlot;
  for (Slot other = 0; other < kIdBlockCount; ++other) {
    const Slot slot = index.find(other, name);
    if (slot == kNoSlot) continue;
    if (found != kNoSlot) {
      throw Error(ErrorCode::invalid_argument, "", "several producers have one of this name");
    }
    found = slot;
  }
  return found != kNoSlot ? found : own_item(index, owner, name);
}

/// Changes a material or a light, or adds one that starts as `blank`.
template <class Item, class Index, class Set, class Resolve>
void set_item(SlotTable<Item>& table, Index& index, const Item& blank, const Set& set,
              const Patch& patch, const Limits& limits, Limit limit, Resolve resolve) {
  const Slot owner = blank.owner;
  if (set.add) {
    check_name(set.name, "name");
    if (index.find(owner, set.name) != kNoSlot) {
      throw Error(ErrorCode::name_in_use, "", "one of this name exists already");
    }
    limits.check(limit, index.slots().used() + 1);
  }
  const Slot slot = set.add ? index.slots().next() : settable_item(index, owner, set.name);
  auto item = std::make_shared<Item>(set.add ? blank : *table.get(slot));
  apply_patch(item->layer, patch);
  item->values = std::make_shared<decltype(resolve(patch))>(resolve(item->layer));
  if (set.add) index.add(slot, *item);
  table.set(slot, std::move(item));
}

}  // namespace

Patch SceneEditor::whole_patch(const FieldTable& table, const Patch& given) {
  Patch patch = checked(table, given);
  for (auto& [path, value] : patch) {
    if (const auto* texture = value.get<TexturePtr>()) {
      value = checked(table.at(path), std::get<TexturePtr>(whole(*texture, path)));
    }
  }
  return patch;
}

void SceneEditor::cache_textures(const Patch& layer) {
  for (const auto& entry : layer) {
    if (const auto* texture = entry.second.get<TexturePtr>()) resources_.add(*texture);
  }
}

void SceneEditor::edit(Slot owner, const SetMaterial& set) {
  const Patch patch = whole_patch(material_fields(), set.patch);
  if (const auto* old = draft_.materials.get(materials_.find(owner, set.name))) {
    cache_textures(old->layer);
  }
  set_item(draft_.materials, materials_, {.name = set.name, .owner = owner}, set, patch, limits_,
           Limit::materials, resolve_material);
}

void SceneEditor::edit(Slot owner, const RemoveMaterial& remove) {
  const Slot slot = own_item(materials_, owner, remove.name);
  if (const std::uint32_t users = nodes_.users_of(slot)) {
    throw Error(ErrorCode::name_in_use, "",
                fmt::format("cannot be removed while it is in use, by {} of the nodes", users));
  }
  erase_material(slot);
}

void SceneEditor::edit(Slot owner, const SetLight& set) {
  const Patch patch = whole_patch(light_fields(), set.patch);
  SceneLight blank{.name = set.name, .owner = owner};
  if (!set.parent.empty()) {
    if (!set.add) throw Error(ErrorCode::invalid_argument, "parent", "cannot be changed");
    blank.parent = own_node(owner, set.parent, "parent");
    limits_.check(Limit::lights, draft_.nodes.get(blank.parent)->count, "parent");
  }
  if (const auto* old = draft_.lights.get(lights_.find(owner, set.name)))
    cache_textures(old->layer);
  set_item(draft_.lights, lights_, blank, set, patch, limits_, Limit::lights, checked_light);
}

void SceneEditor::edit(Slot owner, const RemoveLight& remove) {
  erase_light(own_item(lights_, owner, remove.name));
}

void SceneEditor::edit(Slot owner, const SetSettings& set) {
  const Patch patch = whole_patch(settings_fields(), set.patch);
  cache_textures(draft_.settings->layer);
  auto settings = std::make_shared<SceneSettings>(*draft_.settings);
  apply_patch(settings->layer, patch);
  for (const auto& [path, value] : patch) {
    if (value.is_set()) {
      settings->owners.insert_or_assign(path, owner);
    } else {
      settings->owners.erase(path);
    }
  }
  draft_.settings = std::move(settings);
}

void SceneEditor::erase_material(Slot slot) {
  const SceneMaterial& material = *draft_.materials.get(slot);
  cache_textures(material.layer);
  materials_.remove(slot, material);
  draft_.materials.set(slot, nullptr);
}

void SceneEditor::erase_light(Slot slot) {
  cache_textures(draft_.lights.get(slot)->layer);
  lights_.remove(slot, *draft_.lights.get(slot));
  draft_.lights.set(slot, nullptr);
}

void SceneEditor::erase_settings(Slot owner) {
  SetSettings unset;
  for (const auto& [path, its_owner] : draft_.settings->owners) {
    if (its_owner == owner) unset.patch.emplace(path, Value());
  }
  if (!unset.patch.empty()) edit(owner, unset);
}

}  // namespace oriel
