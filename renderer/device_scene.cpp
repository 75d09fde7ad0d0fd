#include "renderer/device_scene.hpp"

namespace oriel {

bool DeviceScene::request(const SceneVersion& version, Resources& resources) const {
  bool ready = true;
  version.nodes.for_each_change(version_->nodes,
                                [&](Slot, const SceneNode* before, const SceneNode* now) {
                                  if (now == nullptr || now->geometry.mesh == nullptr) return;
                                  if (before == nullptr || !same_geometry(*before, *now))
                                    ready &= resources.meshes.request(*now);
                                });
  version.materials.for_each_change(
      version_->materials, [&](Slot, auto*, const SceneMaterial* now) {
        if (now != nullptr) ready &= MaterialTable::request(*now->values, resources.textures);
      });
  return ready;
}

void DeviceScene::update(const VersionPtr& version, Resources& resources) {
  if (version == version_) return;
  materials_.update(*version_, *version, resources.textures);
  if (instances_.update(*version_, *version, materials_, resources.meshes)) {
    for (auto& [key, cache] : shadows_) cache.clear();
  }
  version_ = version;
}

void DeviceScene::bind(const Resources& resources) const {
  resources.meshes.bind();
  resources.textures.bind();
  materials_.bind();
  instances_.bind();
}

}  // namespace oriel
