#pragma once

#include "renderer/geometry/instance_table.hpp"
#include "renderer/lighting/environment_store.hpp"
#include "renderer/lighting/shadow_cache.hpp"
#include "renderer/renderer.hpp"

namespace oriel {

/// The meshes, textures and environments of all scenes.
struct Resources {
  explicit Resources(const RendererOptions& options)
      : workshop(options.on_prepared),
        meshes(workshop, options.cache.empty() ? "" : options.cache / "meshes") {}

  void drop_unused() {
    meshes.drop_unused();
    textures.drop_unused();
    environments.drop_unused();
  }

  Workshop workshop;
  MeshStore meshes;
  TextureStore textures{workshop};
  EnvironmentStore environments{workshop, filter_environment};
};

/// The device's copy of one scene, at the version that was drawn last. If `update` throws, the copy
/// must be dropped.
class DeviceScene {
 public:
  /// Starts preparing the resources that the version adds. True if all are ready.
  bool request(const SceneVersion& version, Resources& resources) const;

  void update(const VersionPtr& version, Resources& resources);

  /// With the resources that it uses.
  void bind(const Resources& resources) const;

  InstanceTable& instances() { return instances_; }
  ShadowCaches& shadows() { return shadows_; }

 private:
  VersionPtr version_ = std::make_shared<const SceneVersion>();
  MaterialTable materials_;
  InstanceTable instances_;
  ShadowCaches shadows_;
};

}  // namespace oriel
