#pragma once

#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "renderer/gl/texture.hpp"
#include "renderer/materials/mipmaps.hpp"
#include "renderer/range_allocator.hpp"
#include "renderer/resource_cache.hpp"

namespace oriel {

struct DeviceTexture {
  DeviceTexture(RangeAllocator& allocator, std::uint64_t row_count, bool with_alpha)
      : rows(allocator, row_count), has_alpha(with_alpha) {}

  std::uint32_t first_texel() const;

  RangeAllocator::Lease rows;
  bool has_alpha;
};

/// The texels of every scene's textures, in the one array that shaders address as flat memory.
class TextureStore {
 public:
  explicit TextureStore(Workshop& workshop);

  /// Starts making the mipmaps. True if `get` will not wait.
  bool request(const TexturePtr& texture, TextureUse use) {
    coming_[{texture.get(), use}] = texture->rgba.size() / 3;
    return caches_[static_cast<std::size_t>(use)].request(texture);
  }

  std::shared_ptr<DeviceTexture> get(const TexturePtr& texture, TextureUse use);

  void drop_unused() {
    coming_.clear();
    for (auto& cache : caches_) cache.drop_unused();
  }
  void bind() const;

 private:
  /// The texels, with mipmaps, of what was requested and not yet got. The array grows for them all
  /// at once, since each growth copies it.
  std::map<std::pair<const TextureData*, TextureUse>, std::size_t> coming_;
  RangeAllocator rows_;
  gl::Texture texels_;
  /// By use.
  std::vector<ResourceCache<TextureData, Mipmaps, DeviceTexture>> caches_;
};

}  // namespace oriel
