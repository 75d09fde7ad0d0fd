#pragma once

#include <memory>
#include <vector>

#include "protocol/scene_version.hpp"
#include "renderer/gl/buffer.hpp"
#include "renderer/materials/texture_store.hpp"
#include "renderer/shared_glsl.hpp"

namespace oriel {

/// One scene's materials on the device.
class MaterialTable {
 public:
  /// Brings it up to date with `now`, from `before`, which it holds.
  void update(const SceneVersion& before, const SceneVersion& now, TextureStore& textures);

  /// The row of a node's material. Row 0 is the default material's.
  static std::uint32_t row_of(Slot material) { return material + 1; }

  /// Null if the material has none.
  const DeviceTexture* texture_of(Slot material) const { return textures_[row_of(material)].get(); }

  void bind() const { table_.bind(glsl::kMaterialUnit); }

 private:
  void set(std::uint32_t row, const Material& material, TextureStore& textures);

  gl::Table table_{"materials", 4};
  std::vector<std::shared_ptr<DeviceTexture>> textures_;
};

}  // namespace oriel
