// From versions back to steps: the difference between two, or the whole of one.

#include <algorithm>

#include "protocol/buffer.hpp"
#include "protocol/field_table.hpp"
#include "protocol/limits.hpp"
#include "protocol/mirror.hpp"
#include "protocol/motion.hpp"
#include "protocol/node_vertices.hpp"
#include "protocol/style.hpp"

namespace oriel {
namespace {

template <class T>
std::string name_at(const SlotTable<T>& table, Slot slot) {
  const T* item = table.get(slot);
  return item != nullptr ? item->name : std::string();
}

/// Adds them in the order in which they were made, which puts parents first.
void append_additions(std::vector<Edit>& edits, const SceneVersion& version,
                      std::vector<const SceneNode*> nodes) {
  std::sort(nodes.begin(), nodes.end(), [](auto* a, auto* b) { return a->serial < b->serial; });
  for (const SceneNode* node : nodes) {
    edits.emplace_back(AddNode{.name = node->name,
                               .parent = name_at(version.nodes, node->parent),
                               .material = name_at(version.materials, node->material),
                               .geometry = node->geometry,
                               .layer = node->layer,
                               .label = node->label,
                               .count = node->count,
                               .first_id = node->first_id % kIdBlockSize,
                               .instances = node->instances,
                               .vertices = node->vertices,
                               .diverged = node->diverged,
                               .part_of_parent = node->part_of_parent,
                               .camera = node->camera,
                               .style = style_difference(nullptr, node->own_style.get()),
                               .annotation = node->annotation,
                               .texts = node->texts,
                               .vertex_scalars = node->vertex_scalars,
                               .parent_instance = node->parent_instance});
  }
}

template <class T>
Array<T> if_changed(const Array<T>& before, const Array<T>& now) {
  return now.same_as(before) ? Array<T>() : now;
}

Array<std::uint8_t> teleports(const SceneNode& before, const SceneNode& now) {
  if (now.jumps.same_as(before.jumps) || now.count != before.count) return {};
  Buffer<std::uint8_t> mask(now.count);
  for (std::uint32_t i = 0; i < now.count; ++i) {
    mask[i] = jumps_of(now, i) != jumps_of(before, i) ? 1 : 0;
  }
  return std::move(mask).freeze();
}

/// Whether only an update with a count can lead from one to the other.
bool replaced(const SceneNode& before, const SceneNode& now) {
  const auto filled = [](const Instances& i) {
    return (int{!i.xyz.empty() || !i.xyz64.empty()} | int{!i.xyzw.empty()} << 1 |
            int{!i.scales.empty()} << 2 | int{!i.colors.empty()} << 3 |
            int{!i.worlds.empty()} << 4);
  };
  return now.count != before.count || now.first_id != before.first_id ||
         (filled(before.instances) & ~filled(now.instances)) != 0;
}

bool has_own_scalars(const SceneNode& node) {
  return !node.instances.scalars.empty() || !node.vertex_scalars.empty();
}

/// All but the material, whose slot means something only in its version.
UpdateNode difference(const SceneNode& before, const SceneNode& now) {
  const Instances& a = before.instances;
  const Instances& b = now.instances;
  UpdateNode update{.name = now.name,
                    .instances = {if_changed(a.xyz, b.xyz), if_changed(a.xyz64, b.xyz64),
                                  if_changed(a.xyzw, b.xyzw), if_changed(a.scales, b.scales),
                                  if_changed(a.colors, b.colors), if_changed(a.worlds, b.worlds),
                                  if_changed(a.scalars, b.scalars)},
                    .teleport = teleports(before, now),
                    .diverged = now.diverged,
                    .style = style_difference(before.own_style.get(), now.own_style.get()),
                    .texts = if_changed(before.texts, now.texts),
                    .vertex_scalars = if_changed(before.vertex_scalars, now.vertex_scalars),
                    .drop_scalars = has_own_scalars(before) && !has_own_scalars(now)};
  add_vertex_changes(update, before, now);
  if (replaced(before, now)) {
    update.instances = b;
    update.count = now.count;
    update.first_id = now.first_id % kIdBlockSize;
  }
  if (now.diverged.empty() && !before.diverged.empty()) {
    update.diverged = Array(std::vector<std::uint8_t>{0});
  }
  if (now.layer != before.layer) update.layer = now.layer;
  if (now.label != before.label) update.label = now.label;
  return update;
}

/// Removals, then the ids that nodes give up, since updates and additions may need what is freed.
void append_node_edits(std::vector<Edit>& edits, const SceneVersion& before,
                       const SceneVersion& after) {
  const auto survives = [&](Slot slot) {
    const SceneNode* now = after.nodes.get(slot);
    return now != nullptr && now->serial == before.nodes.get(slot)->serial;
  };
  std::vector<const SceneNode*> added;
  std::vector<Edit> emptied;
  std::vector<std::pair<const SceneNode*, const SceneNode*>> updated;
  after.nodes.for_each_change(
      before.nodes, [&](Slot slot, const SceneNode* old, const SceneNode* now) {
        if (old != nullptr && survives(slot)) {
          updated.emplace_back(old, now);
          if (now->first_id != old->first_id || now->count < old->count) {
            emptied.emplace_back(UpdateNode{.name = now->name, .count = 0});
          }
          return;
        }
        // A node whose parent is removed goes with it.
        if (old != nullptr && (old->parent == kNoSlot || survives(old->parent))) {
          edits.emplace_back(RemoveNode{old->name});
        }
        if (now != nullptr) added.push_back(now);
      });
  edits.reserve(edits.size() + emptied.size() + updated.size() + added.size());
  std::ranges::move(emptied, std::back_inserter(edits));
  for (const auto& [old, now] : updated) {
    UpdateNode update = difference(*old, *now);
    std::string material = name_at(after.materials, now->material);
    if (material != name_at(before.materials, old->material)) update.material = std::move(material);
    edits.emplace_back(std::move(update));
  }
  append_additions(edits, after, std::move(added));
}

/// Unlike `apply_patch`, it keeps the unset values.
void overlay(Patch& patch, Patch later) {
  later.merge(patch);
  patch = std::move(later);
}

}  // namespace

void Delta::record(Changes& changes, const std::string& name, Change change) {
  const auto at = changes.try_emplace(name, Change{.existed = change.existed}).first;
  Change& total = at->second;
  total.exists = change.exists;
  if (change.reset) {
    total.reset = true;
    total.patch.clear();
    total.parent = std::move(change.parent);
  }
  overlay(total.patch, std::move(change.patch));
  if (!total.existed && !total.exists) changes.erase(at);
}

void Delta::record(const Edit& edit) {
  const auto set = [](bool add, Patch patch, const std::string& parent) {
    return Change{!add, true, add, std::move(patch), parent};
  };
  const Change removal{.existed = true, .exists = false, .reset = true};
  if (const auto* material = std::get_if<SetMaterial>(&edit)) {
    // Checked, so that a field and its alias do not both stay in a merged patch.
    record(materials_, material->name,
           set(material->add, checked(material_fields(), material->patch), ""));
  } else if (const auto* old_material = std::get_if<RemoveMaterial>(&edit)) {
    record(materials_, old_material->name, removal);
  } else if (const auto* light = std::get_if<SetLight>(&edit)) {
    record(lights_, light->name, set(light->add, light->patch, light->parent));
  } else if (const auto* old_light = std::get_if<RemoveLight>(&edit)) {
    record(lights_, old_light->name, removal);
  } else if (const auto* settings = std::get_if<SetSettings>(&edit)) {
    overlay(settings_, settings->patch);
  }
}

void Delta::merge(Delta later) {
  later.header_.merged += header_.merged + 1;
  header_ = std::move(later.header_);
  after_ = std::move(later.after_);
  for (auto& [name, change] : later.materials_) record(materials_, name, std::move(change));
  for (auto& [name, change] : later.lights_) record(lights_, name, std::move(change));
  overlay(settings_, std::move(later.settings_));
}

Step Delta::step() const {
  Step step = header_;
  step.cut = after_->episode != before_->episode;
  std::vector<Edit>& edits = step.edits;
  const auto patch_of = [](const Change& change) {
    Patch patch = change.patch;
    if (change.existed && change.reset) {
      for (const Field& field : material_fields().fields)
        patch.try_emplace(std::string(field.path));
    }
    return patch;
  };

  if (!settings_.empty()) edits.emplace_back(SetSettings{settings_});
  // Lights go before the nodes that carry them, and come after them.
  for (const auto& [name, change] : lights_) {
    if (change.existed && change.reset) edits.emplace_back(RemoveLight{name});
  }
  for (const auto& [name, change] : materials_) {
    if (!change.exists) continue;
    edits.emplace_back(SetMaterial{name, patch_of(change), !change.existed});
  }
  append_node_edits(edits, *before_, *after_);
  for (const auto& [name, change] : lights_) {
    if (change.exists)
      edits.emplace_back(SetLight{name, change.patch, change.reset, change.parent});
  }
  // Only now is no node using them.
  for (const auto& [name, change] : materials_) {
    if (!change.exists) edits.emplace_back(RemoveMaterial{name});
  }
  return step;
}

Step snapshot(const SceneVersion& version, std::string_view producer) {
  Step step{.replace = true};
  Slot owner = kNoSlot;
  version.producers.for_each([&](Slot slot, const SceneProducer& candidate) {
    if (candidate.name != producer) return;
    owner = slot;
    step.number = candidate.step;
    step.time = candidate.time;
  });

  SetSettings settings;
  for (const auto& [path, its_owner] : version.settings->owners) {
    if (its_owner == owner) settings.patch.emplace(path, version.settings->layer.at(path));
  }
  if (!settings.patch.empty()) step.edits.emplace_back(std::move(settings));
  version.materials.for_each([&](Slot, const SceneMaterial& material) {
    if (material.owner != owner) return;
    step.edits.emplace_back(SetMaterial{material.name, material.layer, true});
  });
  std::vector<const SceneNode*> nodes;
  version.nodes.for_each([&](Slot, const SceneNode& node) {
    if (node.owner == owner) nodes.push_back(&node);
  });
  append_additions(step.edits, version, std::move(nodes));
  version.lights.for_each([&](Slot, const SceneLight& light) {
    if (light.owner != owner) return;
    step.edits.emplace_back(
        SetLight{light.name, light.layer, true, name_at(version.nodes, light.parent)});
  });
  return step;
}

}  // namespace oriel
