#pragma once

#include <chrono>

#include "renderer/geometry/rasterizer.hpp"
#include "renderer/gl/device.hpp"

namespace oriel {

/// Every blended surface that each sample sees. Shading sorts them, so blending is right in any
/// order, within one node too. See shaders/geometry/blend_lists.glsl.
class BlendLists {
 public:
  explicit BlendLists(gl::Device& device) : device_(device) {}

  /// Runs the blend pass, again if the lists needed more room, and leaves them bound. `heads` has
  /// the size of the pass's target.
  void collect(Rasterizer& rasterizer, const RasterPass& pass, gl::Texture& heads);

  /// Binds what was collected last.
  void bind(const gl::Texture& heads) const;

  std::size_t capacity() const { return capacity_; }

  /// Frees the lists if no pass has needed much of them for a while.
  void trim();

 private:
  gl::Device& device_;
  static constexpr std::size_t kLeastCapacity = 1 << 18;

  std::size_t capacity_ = kLeastCapacity;
  std::chrono::steady_clock::time_point last_needed_;
  gl::Table hits_{"blended surfaces", 4};
  gl::Table links_{"links between blended surfaces", 1};
  gl::Buffer count_{"blended surface count"};
  gl::Buffer staging_{"blended surface count", gl::Buffer::Memory::read_back};
};

}  // namespace oriel
