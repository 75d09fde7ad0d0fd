#pragma once

#include <vector>

#include "protocol/camera.hpp"
#include "renderer/gl/buffer.hpp"
#include "renderer/gl/texture.hpp"
#include "renderer/shared_glsl.hpp"

namespace oriel {

/// A distorted camera as the compute rasteriser needs it: the ray of each pixel, and the pyramid
/// of shaders/geometry/lens_bounds.glsl, which leads from directions back to pixels. Nothing is
/// resampled, so a distorted picture is as exact as a plain one.
class LensMap {
 public:
  /// The bounds of some rays, in the camera's axes.
  struct RayBox {
    glm::vec3 low;
    glm::vec3 high;
  };

  /// `block` is the side of the squares of pixels that `block_rays` describes.
  LensMap(const Camera& camera, int block);

  /// Whether it also serves that camera, wherever it stands.
  bool fits(const Camera& camera) const;

  /// Row by row.
  const std::vector<RayBox>& block_rays() const { return block_rays_; }

  std::uint64_t bytes() const { return rays_.bytes() + pyramid_.size(); }
  void bind() const;

 private:
  Camera camera_;
  std::vector<RayBox> block_rays_;
  gl::Texture rays_;
  gl::Buffer pyramid_{"lens pyramid"};
};

}  // namespace oriel
