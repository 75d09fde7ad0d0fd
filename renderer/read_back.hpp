#pragma once

#include <array>
#include <glm/vec4.hpp>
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
  struct Pooled {
    std::shared_ptr<gl::Buffer> buffer;
    std::uint64_t last_job = 0;
  };

  std::shared_ptr<gl::Buffer> idle_buffer(std::size_t bytes);
  ColorLayout layout_of(Channel channel) const;
  /// Of a channel that is not planar.
  std::size_t pixel_bytes(Channel channel) const;
  std::size_t offset_of(Channel channel, const Strip& strip) const;
  void copy_planes(gl::Texture& source, std::span<const Strip> strips);
  /// Binds that range of the target, and a list of copies whose first words count from its start.
  void bind(gl::Texture& source, std::size_t first, std::size_t end,
            std::span<const glm::uvec4> copies);

  gl::Device& device_;
  /// A buffer is idle when nobody else holds it. So only this thread ever destroys one.
  std::vector<Pooled> pool_;
  std::uint64_t jobs_ = 0;
  gl::Buffer copies_{"pixel copies"};

  // Of the current job.
  gl::Buffer* target_ = nullptr;
  bool alpha_ = false;
  ColorLayout layout_ = ColorLayout::packed;
  /// The picture's row that comes first in its images, and each camera's number of rows in them.
  int first_row_ = 0;
  std::vector<std::size_t> rows_;
  std::vector<std::array<std::size_t, kChannelCount>> offsets_;
};

}  // namespace oriel
