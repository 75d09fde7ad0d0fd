#pragma once

#include <memory>
#include <vector>

#include "protocol/scene_version.hpp"
#include "renderer/geometry/features.hpp"
#include "renderer/gl/buffer.hpp"
#include "renderer/materials/texture_store.hpp"
#include "renderer/shared_glsl.hpp"

namespace oriel {

/// One scene's materials on the device.
class MaterialTable {
 public:
  struct Entry {
    /// Of the table. It moves whenever the material changes.
    std::unique_ptr<RangeAllocator::Lease> texels;
    std::vector<std::shared_ptr<DeviceTexture>> textures;
    Features features;
    /// Its textures make alpha vary.
    bool has_alpha = false;
  };

  /// Starts preparing a material's textures. True if all are ready.
  static bool request(const Material& material, TextureStore& textures);

  /// Brings it up to date with `now`, from `before`, which it holds.
  void update(const SceneVersion& before, const SceneVersion& now, TextureStore& textures);

  /// `kNoSlot` gives the default material's.
  const Entry& entry(Slot material) const { return entries_[material + 1]; }

  void bind() const { table_.bind(glsl::kMaterialUnit); }

 private:
  Entry upload(const Material& material, TextureStore& textures);

  RangeAllocator runs_;
  gl::Table table_{"materials", 4};
  std::vector<Entry> entries_;
};

}  // namespace oriel
