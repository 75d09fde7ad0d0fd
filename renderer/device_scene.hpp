#pragma once

#include <chrono>

#include "renderer/annotations/annotated_nodes.hpp"
#include "renderer/decals/decal_table.hpp"
#include "renderer/geometry/instance_table.hpp"
#include "renderer/glass/scene_trees.hpp"
#include "renderer/lighting/environment_store.hpp"
#include "renderer/lighting/scene_reflections.hpp"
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
    panoramas.drop_unused();
  }

  Workshop workshop;
  MeshStore meshes;
  TextureStore textures{workshop};
  EnvironmentStore environments{workshop, filter_environment};
  PanoramaStore panoramas{workshop};
};

/// The device's copy of one scene, at the version that was drawn last. If `update` throws, the copy
/// must be dropped.
class DeviceScene {
 public:
  explicit DeviceScene(bool device_is_cpu) : instances_(device_is_cpu) {}

  /// What is not ready: the meshes and the environments of these nodes, and these materials' maps.
  struct Lack {
    std::vector<Slot> meshes;
    std::vector<Slot> environments;
    std::vector<Slot> materials;

    bool empty() const { return meshes.empty() && environments.empty() && materials.empty(); }
  };

  /// Starts preparing the resources that the version adds.
  Lack request(const SceneVersion& version, Resources& resources) const;
  /// Whether views had better wait for the bytes that a version lacks than go on without them. They
  /// wait for replacements, unless those are large and rare: what is replaced at every step would
  /// blink, or never show.
  bool waits_for(const VersionPtr& version, std::uint64_t lacking_bytes);
  /// A version is about to be drawn with nothing left out.
  void note_whole();
  /// The version with each of those as it was here, or else left out.
  VersionPtr without(const SceneVersion& version, const Lack& lack) const;

  /// False if no material of that version is glass. It costs only the changes.
  bool may_have_glass(const SceneVersion& version) const;

  void update(const VersionPtr& version, Resources& resources);
  /// Whether a new copy would take far less memory, since tables only grow.
  bool is_oversized_for(const SceneVersion& version) const;

  /// With the resources that it uses.
  void bind(const Resources& resources) const;

  /// Of what a job shows. For these two, its version is the one of the last update.
  SceneFeatures features(const RenderJob& job) const;
  std::shared_ptr<const LightingTexels> decals(const RenderJob& job);

  InstanceTable& instances() { return instances_; }
  const AnnotatedNodes& annotated_nodes() const { return annotated_nodes_; }
  ShadowCaches& shadows() { return shadows_; }
  SceneReflections& reflections() { return reflections_; }
  SceneTrees& trees() { return trees_; }

 private:
  VersionPtr version_ = std::make_shared<const SceneVersion>();
  /// The version that `version_` stands in for, or null.
  VersionPtr wanted_;
  /// Whether a replacement is being prepared, and when the last was ready.
  bool replacing_ = false;
  std::chrono::steady_clock::time_point replaced_at_;
  MaterialTable materials_;
  InstanceTable instances_;
  AnnotatedNodes annotated_nodes_;
  DecalTable decals_;
  ShadowCaches shadows_;
  SceneReflections reflections_;
  SceneTrees trees_;
  std::uint64_t most_instances_ = 0;
};

}  // namespace oriel
