#pragma once

#include <array>
#include <memory>
#include <set>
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
    /// With those of its next passes.
    Features features;
    /// Shading needs its triangles or its UVs.
    bool patterned = false;
    /// Its textures make alpha vary.
    bool has_alpha = false;
    /// The first four words of a `glsl::Look` that has nothing but this material.
    glm::uvec4 look{0};
    /// As `glsl::DrawRecord` has it.
    glm::vec4 plant{0};
    /// By whether alpha is under 1 anywhere.
    std::array<std::uint32_t, 2> flags{};

    /// What it adds to `glsl::Instance::flags`.
    std::uint32_t flags_on(ShapeKind kind, bool with_alpha) const;
  };

  /// Starts preparing a material's textures. True if all are ready.
  static bool request(const Material& material, TextureStore& textures);

  /// Brings it up to date with `now`, from `before`, which it holds.
  void update(const SceneVersion& before, const SceneVersion& now, TextureStore& textures);

  /// `kNoSlot` gives the default material's.
  const Entry& entry(Slot material) const { return entries_[material + 1]; }

  /// By slot, the entries that the last update changed.
  const std::vector<bool>& edited() const { return edited_; }

  bool has_glass() const { return !glass_.empty(); }

  void bind() const { table_.bind(glsl::kMaterialUnit); }

 private:
  Entry upload(const Material& material, TextureStore& textures);
  void note_edited(Slot slot);
  void link_passes(const SceneVersion& version);

  RangeAllocator runs_;
  gl::Table table_{"materials", 4};
  std::vector<Entry> entries_;
  std::vector<bool> edited_;
  /// Those that name a next pass.
  std::set<Slot> linked_;
  std::set<Slot> glass_;
};

}  // namespace oriel
