#include "renderer/read_back.hpp"

#include <glad/gl.h>

#include <algorithm>
#include <atomic>

#include "renderer/shared_glsl.hpp"

namespace oriel {
namespace {

constexpr std::size_t kAlignment = 64;
constexpr std::size_t kMostIdleBytes = 256 << 20;
constexpr std::uint64_t kMostIdleJobs = 256;

struct PixelType {
  GLenum components;
  GLenum type;
};

PixelType pixel_type(Channel channel) {
  if (channel == Channel::color) return {GL_RGBA, GL_UNSIGNED_BYTE};
  if (channel == Channel::depth) return {GL_RED, GL_FLOAT};
  if (channel == Channel::id || channel == Channel::label) return {GL_RED_INTEGER, GL_UNSIGNED_INT};
  return {GL_RGB, GL_FLOAT};
}

}  // namespace

std::vector<Images> ReadBack::begin(const RenderJob& job) {
  alpha_ = job.settings.background.mode == BackgroundMode::transparent;
  layout_ = alpha_ ? ColorLayout::packed : job.layout;
  first_row_ = job.only_strip.value_or(0);
  rows_.clear();
  for (const Camera& camera : job.cameras) rows_.push_back(camera.height);
  if (job.only_strip) rows_.front() = group_strips(job).at(0).at(0).rows;
  const auto size_of = [&](std::size_t camera, std::size_t index) -> std::size_t {
    const auto channel = static_cast<Channel>(index);
    const std::size_t width = job.cameras[camera].width;
    if (!job.channels.has(channel)) return 0;
    if (layout_of(channel) == ColorLayout::yuv420) return YuvPlanes(width, rows_[camera]).size();
    return pixel_bytes(channel) * width * rows_[camera];
  };
  offsets_.resize(job.cameras.size());
  std::size_t total = 0;
  for (std::size_t camera = 0; camera < job.cameras.size(); ++camera) {
    for (std::size_t channel = 0; channel < kChannelCount; ++channel) {
      offsets_[camera][channel] = total;
      total += (size_of(camera, channel) + kAlignment - 1) / kAlignment * kAlignment;
    }
  }

  const std::shared_ptr<gl::Buffer> buffer = idle_buffer(total);
  target_ = buffer.get();
  std::vector<Images> images(job.cameras.size());
  for (std::size_t camera = 0; camera < images.size(); ++camera) {
    for (std::size_t channel = 0; channel < kChannelCount; ++channel) {
      const std::span pixels(buffer->mapped() + offsets_[camera][channel],
                             size_of(camera, channel));
      if (!pixels.empty()) images[camera][channel] = {buffer, pixels};
    }
  }
  return images;
}

std::shared_ptr<gl::Buffer> ReadBack::idle_buffer(std::size_t bytes) {
  Pooled* best = nullptr;
  for (Pooled& each : pool_) {
    const std::size_t size = each.buffer->size();
    if (each.buffer.use_count() > 1 || size < bytes || size / 4 > bytes + 4096) continue;
    if (best == nullptr || size < best->buffer->size()) best = &each;
  }
  // Pairs with the release of the last other owner, which may still have been reading.
  std::atomic_thread_fence(std::memory_order_acquire);
  if (best == nullptr) {
    using enum gl::Buffer::Memory;
    auto fresh =
        std::make_shared<gl::Buffer>("pixels", device_.prefers_compute() ? read_back : host);
    fresh->reserve(bytes);
    best = &*pool_.insert(pool_.begin(), {std::move(fresh)});
  }
  best->last_job = ++jobs_;
  std::shared_ptr<gl::Buffer> taken = best->buffer;
  // The oldest idle buffers go first, and what a burst left behind goes in time.
  std::size_t idle = 0;
  std::erase_if(pool_, [&](const Pooled& each) {
    return each.buffer.use_count() == 1 && (jobs_ - each.last_job > kMostIdleJobs ||
                                            (idle += each.buffer->size()) > kMostIdleBytes);
  });
  return taken;
}

ColorLayout ReadBack::layout_of(Channel channel) const {
  return channel == Channel::color ? layout_ : ColorLayout::packed;
}

std::size_t ReadBack::pixel_bytes(Channel channel) const {
  return bytes_per_pixel(channel, alpha_ || layout_of(channel) == ColorLayout::rgbx);
}

std::size_t ReadBack::offset_of(Channel channel, const Strip& strip) const {
  return offsets_[strip.camera_index][static_cast<std::size_t>(channel)] +
         pixel_bytes(channel) * strip.camera.width * (strip.picture_row - first_row_);
}

void ReadBack::copy(Channel channel, gl::Texture* source, std::span<const Strip> strips) {
  if (source == nullptr) return;
  if (layout_of(channel) == ColorLayout::yuv420) return copy_planes(*source, strips);
  const std::size_t bytes = pixel_bytes(channel);
  const int width = source->size().x;
  if (!device_.prefers_compute()) {
    if (bytes == 3) {
      for (int layer = 0; const Strip& strip : strips) {
        source->read_rgb(layer++, strip.own_row, strip.rows,
                         target_->mapped() + offset_of(channel, strip));
      }
      return;
    }
    const PixelType pixel = pixel_type(channel);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, target_->id());
    for (int layer = 0; const Strip& strip : strips) {
      glGetTextureSubImage(source->id(), 0, 0, strip.own_row, layer++, width, strip.rows, 1,
                           pixel.components, pixel.type,
                           static_cast<GLsizei>(bytes * width * strip.rows),
                           reinterpret_cast<void*>(offset_of(channel, strip)));
    }
    return;
  }

  // A storage block may be smaller than the buffer. Strips come in the order of their offsets.
  const std::size_t first = offset_of(channel, strips.front()) / 256 * 256;
  const std::size_t end = offset_of(channel, strips.back()) + bytes * width * strips.back().rows;
  std::vector<glm::uvec4> copies;
  for (const Strip& strip : strips) {
    copies.emplace_back((offset_of(channel, strip) - first) / 4, strip.own_row, strip.rows, 0);
  }
  bind(*source, first, end, copies);
  device_.programs().use(
      {"gl/pack.comp"},
      gl::Options().set("THREE_BYTES", bytes == 3).set("THREE_WORDS", bytes == 12));
  const std::size_t words = (bytes * width * source->size().y + 3) / 4;
  gl::dispatch_groups((words + 255) / 256, static_cast<int>(strips.size()));
}

void ReadBack::copy_planes(gl::Texture& source, std::span<const Strip> strips) {
  const auto start_of = [&](const Strip& strip) {
    return offsets_[strip.camera_index][static_cast<std::size_t>(Channel::color)];
  };
  const YuvPlanes planes(source.size().x, rows_[strips.front().camera_index]);
  const std::size_t first = start_of(strips.front()) / 256 * 256;
  std::vector<glm::uvec4> copies;
  for (const Strip& strip : strips) {
    copies.emplace_back((start_of(strip) - first) / 4, strip.own_row, strip.rows,
                        strip.picture_row);
  }
  bind(source, first, start_of(strips.back()) + planes.size(), copies);
  device_.programs().use({"gl/pack_yuv.comp"});
  glUniform2ui(0, planes.stride / 4, planes.rows);
  const std::size_t words = YuvPlanes(source.size().x, source.size().y).size() / 4;
  gl::dispatch_groups((words + 255) / 256, static_cast<int>(strips.size()));
}

void ReadBack::bind(gl::Texture& source, std::size_t first, std::size_t end,
                    std::span<const glm::uvec4> copies) {
  copies_.assign(copies);
  copies_.bind_storage(glsl::kCopyStorage);
  target_->bind_storage(glsl::kResultStorage, first, (end - first + 3) / 4 * 4);
  source.bind_words(glsl::kSourceUnit);
}

}  // namespace oriel
