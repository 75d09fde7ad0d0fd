#include "protocol/scene_editor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "protocol/checks.hpp"

namespace oriel {
namespace {

std::string path_of(const Edit& edit) {
  // In the order of `Edit`.
  static constexpr std::array<const char*, 7> kTables{"nodes",     "nodes",  "nodes", "materials",
                                                      "materials", "lights", "lights"};
  return std::visit(
      [&](const auto& item) -> std::string {
        if constexpr (requires { item.name; })
          return item_path(kTables.at(edit.index()), item.name);
        return {};
      },
      edit);
}

/// All removals come first, since a name or an id may have moved to another slot.
template <class Index, class T>
void undo(Index& index, const SlotTable<T>& draft, const SlotTable<T>& published) {
  draft.for_each_change(published, [&](Slot slot, const T* /*before*/, const T* now) {
    if (now != nullptr) index.remove(slot, *now);
  });
  draft.for_each_change(published, [&](Slot slot, const T* before, const T* /*now*/) {
    if (before != nullptr) index.add(slot, *before);
  });
}

const Resource& within(const Limits& limits, const Resource& resource, const std::string& path) {
  if (const auto* mesh = std::get_if<MeshPtr>(&resource)) {
    limits.check(Limit::mesh_vertices, (*mesh)->vertices.size() / 3, path);
    limits.check(Limit::mesh_faces, (*mesh)->faces.size() / 3, path);
  } else {
    const TextureData& texture = *std::get<TexturePtr>(resource);
    limits.check(Limit::texture_side, std::max(texture.width, texture.height), path);
  }
  limits.check(Limit::message_size, size_bytes(resource), path);
  return resource;
}

}  // namespace

SceneEditor::SceneEditor(std::size_t cache_bytes, BadPoses bad_poses)
    : bad_poses_(bad_poses),
      resources_(cache_bytes),
      version_(std::make_shared<const SceneVersion>()) {}

void SceneEditor::start_producer(Slot owner, std::string name) {
  for (const Slot slot : nodes_.owned_by(owner)) erase_node(slot);
  for (const Slot slot : materials_.owned_by(owner)) erase_material(slot);
  for (const Slot slot : lights_.owned_by(owner)) erase_light(slot);
  erase_settings(owner);
  if (draft_.producers.get(owner) != nullptr) ++draft_.episode;
  draft_.producers.set(
      owner, std::make_shared<const SceneProducer>(SceneProducer{.name = std::move(name)}));
}

void SceneEditor::apply(Slot owner, const Edit& any_edit) {
  try {
    std::visit([&](const auto& item) { edit(owner, item); }, any_edit);
  } catch (const Error& error) {
    if (std::holds_alternative<SetSettings>(any_edit)) throw;
    throw under(path_of(any_edit), error);
  }
}

void SceneEditor::publish(Slot owner, std::uint64_t number, std::optional<double> time, bool cut) {
  if (time && !std::isfinite(*time)) {
    throw Error(ErrorCode::out_of_range, "time", fmt::format("is {}; expected seconds", *time));
  }
  auto producer = std::make_shared<SceneProducer>(*draft_.producers.get(owner));
  const bool backwards = time && producer->step != 0 && *time < producer->time;
  // A step starts one episode at most.
  if (cut || backwards) draft_.episode = version_->episode + 1;
  producer->step = number;
  producer->time = time.value_or(producer->time);
  if (owner != kGuestOwner) draft_.step = number;
  if (owner != kGuestOwner || time) draft_.time = producer->time;
  draft_.producers.set(owner, std::move(producer));
  version_ = std::make_shared<const SceneVersion>(draft_);
}

void SceneEditor::roll_back() {
  undo(nodes_, draft_.nodes, version_->nodes);
  undo(materials_, draft_.materials, version_->materials);
  undo(lights_, draft_.lights, version_->lights);
  draft_ = *version_;
}

void SceneEditor::adopt(VersionPtr version) {
  version->nodes.for_each_change(draft_.nodes, [&](Slot, const SceneNode*, const SceneNode* now) {
    if (now != nullptr) next_serial_ = std::max(next_serial_, now->serial + 1);
  });
  version_ = std::move(version);
  roll_back();
}

Slot SceneEditor::node_slot(std::string_view name) const {
  const SceneNode* likely = draft_.nodes.get(likely_slot_);
  return likely != nullptr && likely->name == name ? likely_slot_ : nodes_.find(name);
}

const SceneNode* SceneEditor::find_node(std::string_view name) const {
  return draft_.nodes.get(node_slot(name));
}

const SceneNode* SceneEditor::find_id(std::uint32_t id) const {
  return draft_.nodes.get(nodes_.find_id(id));
}

bool SceneEditor::owns_anything(Slot owner) const {
  const auto& settings = draft_.settings->owners;
  return std::any_of(settings.begin(), settings.end(),
                     [&](const auto& entry) { return entry.second == owner; }) ||
         !nodes_.owned_by(owner).empty() || !materials_.owned_by(owner).empty() ||
         !lights_.owned_by(owner).empty();
}

Resource SceneEditor::whole(const Resource& resource, const std::string& path) {
  if (size_bytes(resource) != 0) {
    if (hash_of(resource) != Hash{}) return resources_.add(within(limits_, resource, path));
    throw Error(ErrorCode::invalid_argument, path, "must come from make_mesh or make_texture");
  }
  const std::optional<Resource> found = resources_.find(hash_of(resource));
  if (found && found->index() == resource.index()) return within(limits_, *found, path);
  throw Error(ErrorCode::unknown_name, path,
              fmt::format("no {} with the hash {} has been uploaded",
                          std::holds_alternative<MeshPtr>(resource) ? "mesh" : "texture",
                          to_hex(hash_of(resource))));
}

}  // namespace oriel
