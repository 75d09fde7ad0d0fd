#include "renderer/device_scene.hpp"

#include <unordered_set>

#include "protocol/style.hpp"
#include "schemas/material.hpp"

namespace oriel {
namespace {

/// Of the meshes and textures that `version` takes away from nodes and materials.
std::uint64_t bytes_given_up(const SceneVersion& earlier, const SceneVersion& version) {
  std::unordered_set<const void*> counted;
  std::uint64_t bytes = 0;
  const auto count = [&](const auto& resource) {
    if (resource != nullptr && counted.insert(resource.get()).second) bytes += size_bytes(resource);
  };
  version.nodes.for_each_change(earlier.nodes, [&](Slot, auto* before, auto* now) {
    if (before != nullptr && (now == nullptr || !same_geometry(*before, *now))) {
      count(before->geometry.mesh);
    }
  });
  version.materials.for_each_change(earlier.materials, [&](Slot, auto* before, auto* now) {
    if (before == nullptr) return;
    for (const auto& [path, value] : before->layer) {
      const bool kept = now != nullptr && now->layer.contains(path) && now->layer.at(path) == value;
      if (const auto* texture = value.template get<TexturePtr>(); texture && !kept) count(*texture);
    }
  });
  return bytes;
}

TexturePtr own_environment(const SceneNode* node) {
  const bool drawn = node != nullptr && node->geometry.kind != ShapeKind::none;
  return drawn && node->style != nullptr ? node->style->values.environment : nullptr;
}

}  // namespace

DeviceScene::Lack DeviceScene::request(const SceneVersion& version, Resources& resources) const {
  Lack lack;
  version.nodes.for_each_change(version_->nodes, [&](Slot slot, auto* before, auto* now) {
    if (now == nullptr) return;
    if (const TexturePtr own = own_environment(now); own && !resources.panoramas.request(own)) {
      lack.environments.push_back(slot);
    }
    const bool reshaped = before == nullptr || !same_geometry(*before, *now);
    if (reshaped && now->geometry.mesh != nullptr && !resources.meshes.request(*now)) {
      lack.meshes.push_back(slot);
    }
  });
  version.materials.for_each_change(version_->materials, [&](Slot slot, auto*, auto* now) {
    if (now != nullptr && !MaterialTable::request(*now->values, resources.textures)) {
      lack.materials.push_back(slot);
    }
  });
  return lack;
}

bool DeviceScene::waits_for(const VersionPtr& version, std::uint64_t lacking_bytes) {
  // Most of a second's work, and the least time between replacements that are rare.
  constexpr std::uint64_t kLargeBytes = 4 << 20;
  constexpr std::chrono::seconds kRare{2};
  if (2 * bytes_given_up(wanted_ ? *wanted_ : *version_, *version) >= lacking_bytes) {
    const bool again =
        std::exchange(replacing_, true) || std::chrono::steady_clock::now() < replaced_at_ + kRare;
    if (again || lacking_bytes < kLargeBytes) return true;
  }
  wanted_ = version;
  return false;
}

void DeviceScene::note_whole() {
  wanted_ = nullptr;
  if (std::exchange(replacing_, false)) replaced_at_ = std::chrono::steady_clock::now();
}

VersionPtr DeviceScene::without(const SceneVersion& version, const Lack& lack) const {
  auto lesser = std::make_shared<SceneVersion>(version);
  const auto edit = [&](Slot slot) -> SceneNode& {
    const auto node = std::make_shared<SceneNode>(*lesser->nodes.get(slot));
    lesser->nodes.set(slot, node);
    return *node;
  };
  for (const Slot slot : lack.meshes) {
    SceneNode& node = edit(slot);
    // A mesh that has begun to deform keeps its old shape meanwhile.
    if (const SceneNode* held = version_->nodes.get(slot)) {
      node.vertices = held->vertices;
      node.vertex_scalars = held->vertex_scalars;
      if (same_geometry(*held, node)) continue;
    }
    node.geometry = {};
    node.vertices = node.vertex_scalars = {};
  }
  for (const Slot slot : lack.environments) {
    SceneNode& node = edit(slot);
    auto style = std::make_shared<NodeStyle>(*node.style);
    style->values.environment = own_environment(version_->nodes.get(slot));
    node.style = std::move(style);
  }
  static const auto plain = std::make_shared<const Material>(Material{.base_color = kPlainColor});
  for (const Slot slot : lack.materials) {
    const std::string& name = version.materials.get(slot)->name;
    const SceneMaterial* held = version_->materials.get(slot);
    lesser->materials.set(
        slot, std::make_shared<const SceneMaterial>(
                  held != nullptr && held->name == name ? *held : SceneMaterial{name, plain}));
  }
  return lesser;
}

bool DeviceScene::may_have_glass(const SceneVersion& version) const {
  bool found = materials_.has_glass();
  version.materials.for_each_change(version_->materials, [&](Slot, auto*, auto* now) {
    found |= now != nullptr && now->values->transmission + now->values->refraction > 0;
  });
  return found;
}

void DeviceScene::update(const VersionPtr& version, Resources& resources) {
  if (version == version_) return;
  materials_.update(*version_, *version, resources.textures);
  if (instances_.update(*version_, *version, materials_, resources.meshes)) {
    for (auto& [key, cache] : shadows_) cache.forget(instances_.disturbance());
    trees_.note_change();
  }
  annotated_nodes_.update(*version_, *version);
  version_ = version;
  most_instances_ = std::max(most_instances_, version->instance_count);
}

SceneFeatures DeviceScene::features(const RenderJob& job) const {
  SceneFeatures features = instances_.features(job.layers);
  features.all |= DecalTable::features(*version_, annotated_nodes_.shown(job).decals, materials_);
  return features;
}

std::shared_ptr<const LightingTexels> DeviceScene::decals(const RenderJob& job) {
  return decals_.texels(version_, annotated_nodes_.shown(job).decals, materials_);
}

bool DeviceScene::is_oversized_for(const SceneVersion& version) const {
  return most_instances_ > 8 * version.instance_count + (1 << 20);
}

void DeviceScene::bind(const Resources& resources) const {
  resources.meshes.bind();
  resources.textures.bind();
  materials_.bind();
  instances_.bind();
}

}  // namespace oriel
