#pragma once

#include <memory>
#include <vector>

#include "renderer/gl/buffer.hpp"
#include "renderer/gl/device.hpp"
#include "renderer/range_allocator.hpp"
#include "renderer/resource_cache.hpp"

namespace oriel {

/// A chain of images in the panorama memory. See shaders/lighting/panoramas.glsl.
struct DevicePanorama {
  DevicePanorama(RangeAllocator& allocator, std::uint64_t count, int its_width, float its_scale)
      : texels(allocator, count), width(its_width), scale(its_scale) {}

  RangeAllocator::Lease texels;
  int width;
  /// Multiplies the texels.
  float scale;
};

/// The images of every scene's probes and node environments.
class PanoramaStore {
 public:
  explicit PanoramaStore(Workshop& workshop);

  /// Starts filtering an environment. True if `get` will not wait.
  bool request(const TexturePtr& image) { return environments_.request(image); }
  std::shared_ptr<DevicePanorama> get(const TexturePtr& image);

  /// Room for a probe whose pictures have this side.
  std::shared_ptr<DevicePanorama> make_probe(int side);
  /// Fills that from its six pictures, which have mipmaps.
  void filter_probe(gl::Device& device, const gl::Texture& faces,
                    const DevicePanorama& probe) const;

  void bind() const;
  void drop_unused() { environments_.drop_unused(); }

 private:
  struct Packed {
    std::vector<std::uint32_t> texels;
    int width;
    float scale;
  };

  static Packed pack(const TextureData& image, const std::stop_token& stop);
  std::shared_ptr<DevicePanorama> allocate(std::uint64_t count, int width, float scale);

  RangeAllocator allocator_;
  gl::Buffer memory_{"panoramas"};
  ResourceCache<TextureData, Packed, DevicePanorama> environments_;
};

}  // namespace oriel
