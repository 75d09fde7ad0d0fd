#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "renderer/gl/buffer.hpp"
#include "renderer/gl/device.hpp"
#include "renderer/strips.hpp"

namespace oriel {

/// Brings finished pixels to the CPU, in the layout that clients get, without waiting for them.
class ReadBack {
 public:
  explicit ReadBack(gl::Device& device) : device_(device) {}

  /// Finds memory for a job's pictures. They hold their pixels once a fence after the last `copy`
  /// has passed.
  std::vector<Images> begin(const RenderJob& job);

  /// Strip i is in layer i. A null source is a channel that was not asked for.
  void copy(Channel channel, gl::Texture* source, std::span<const Strip> strips);

 private:
  std::shared_ptr<gl::Buffer> idle_buffer(std::size_t bytes);
  std::size_t offset_of(Channel channel, const Strip& strip) const;

  gl::Device& device_;
  /// A buffer is idle when nobody else holds it. So only this thread ever destroys one.
  std::vector<std::shared_ptr<gl::Buffer>> buffers_;
  gl::Buffer copies_{"pixel copies"};

  // Of the current job.
  gl::Buffer* target_ = nullptr;
  bool alpha_ = false;
  std::vector<std::array<std::size_t, kChannelCount>> offsets_;
};

}  // namespace oriel
