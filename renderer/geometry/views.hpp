#pragma once

#include <vector>

#include "protocol/camera.hpp"
#include "renderer/geometry/instance_order.hpp"
#include "renderer/gl/buffer.hpp"
#include "renderer/shared_glsl.hpp"

namespace oriel {

/// Where sample `index` of `count` lies, in pixels from the centre. No two share a row or a column.
glm::vec2 sample_offset(int index, int count);

/// The view through one sample of each of a camera's pixels. `lod_error` is in pixels.
glsl::View make_view(const Camera& camera, glm::vec2 sample, float lod_error);

/// What a depth buffer starts from, which hides what lies beyond the far plane.
inline float farthest_depth(const glsl::View& view) {
  return view.orthographic != 0 ? static_cast<float>(view.depth_scale > 0) : view.near / view.far;
}

/// Views of one size that are drawn together, each into its own layer.
class ViewList {
 public:
  /// All lists share one buffer, which holds the one that was uploaded last.
  explicit ViewList(gl::Buffer& buffer) : buffer_(buffer) {}

  /// The views that follow are each camera's first sample, then its second, and so on.
  void clear(int samples = 1) {
    samples_ = samples;
    views_.clear();
    selections_.clear();
  }

  /// The selection must outlive the drawing.
  void add(const glsl::View& view, const Selection& selection) {
    views_.push_back(view);
    selections_.push_back(&selection);
  }

  /// Also binds them all, for compute shaders.
  void upload() {
    buffer_.reserve((views_.size() + glsl::kViewsInBlock) * sizeof(glsl::View));
    buffer_.write(0, views_);
    buffer_.bind_storage(glsl::kViewStorage);
  }

  /// Binds one for a draw, or a block of them for a dispatch.
  void bind(int index, int count = 1) const {
    buffer_.bind_uniform(glsl::kViewBlock, index * sizeof(glsl::View), count * sizeof(glsl::View));
  }

  int size() const { return static_cast<int>(views_.size()); }
  int samples() const { return samples_; }
  int cameras() const { return size() / samples_; }
  glsl::View& operator[](int index) { return views_[index]; }
  const glsl::View& operator[](int index) const { return views_[index]; }
  const Selection& selection(int index) const { return *selections_[index]; }

 private:
  std::vector<glsl::View> views_;
  std::vector<const Selection*> selections_;
  int samples_ = 1;
  gl::Buffer& buffer_;
};

}  // namespace oriel
