#include "renderer/read_back.hpp"

#include <glad/gl.h>

#include <algorithm>
#include <atomic>

#include "renderer/shared_glsl.hpp"

namespace oriel {
namespace {

constexpr std::size_t kAlignment = 64;
constexpr std::size_t kMostIdleBytes = 256 << 20;

struct PixelType {
  GLenum components;
  GLenum type;
};

PixelType pixel_type(Channel channel, bool alpha) {
  if (channel == Channel::color)
    return {static_cast<GLenum>(alpha ? GL_RGBA : GL_RGB), GL_UNSIGNED_BYTE};
  if (channel == Channel::depth) return {GL_RED, GL_FLOAT};
  if (channel == Channel::id || channel == Channel::label) return {GL_RED_INTEGER, GL_UNSIGNED_INT};
  return {GL_RGB, GL_FLOAT};
}

}  // namespace

std::vector<Images> ReadBack::begin(const RenderJob& job) {
  alpha_ = job.settings.background.mode == BackgroundMode::transparent;
  const auto size_of = [&](std::size_t camera, std::size_t channel) -> std::size_t {
    if (!job.channels.has(static_cast<Channel>(channel))) return 0;
    return bytes_per_pixel(static_cast<Channel>(channel), alpha_) * job.cameras[camera].width *
           job.cameras[camera].height;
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
  std::shared_ptr<gl::Buffer> best;
  for (const auto& buffer : buffers_) {
    if (buffer.use_count() > 1 || buffer->size() < bytes || buffer->size() / 4 > bytes + 4096)
      continue;
    if (best == nullptr || buffer->size() < best->size()) best = buffer;
  }
  // Pairs with the release of the last other owner, which may still have been reading.
  std::atomic_thread_fence(std::memory_order_acquire);
  if (best == nullptr) {
    best = std::make_shared<gl::Buffer>("pixels", gl::Buffer::Memory::read_back);
    best->reserve(bytes);
    buffers_.insert(buffers_.begin(), best);
  }
  // The oldest idle buffers go first.
  std::size_t idle = 0;
  std::erase_if(buffers_, [&](const auto& buffer) {
    return buffer.use_count() == 1 && (idle += buffer->size()) > kMostIdleBytes;
  });
  return best;
}

std::size_t ReadBack::offset_of(Channel channel, const Strip& strip) const {
  return offsets_[strip.camera_index][static_cast<std::size_t>(channel)] +
         bytes_per_pixel(channel, alpha_) * strip.camera.width * strip.picture_row;
}

void ReadBack::copy(Channel channel, gl::Texture* source, std::span<const Strip> strips) {
  if (source == nullptr) return;
  const std::size_t pixel_bytes = bytes_per_pixel(channel, alpha_);
  const int width = source->size().x;
  if (!device_.prefers_compute()) {
    const PixelType pixel = pixel_type(channel, alpha_);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, target_->id());
    for (int layer = 0; const Strip& strip : strips) {
      glGetTextureSubImage(source->id(), 0, 0, strip.own_row, layer++, width, strip.rows, 1,
                           pixel.components, pixel.type,
                           static_cast<GLsizei>(pixel_bytes * width * strip.rows),
                           reinterpret_cast<void*>(offset_of(channel, strip)));
    }
    return;
  }

  // A storage block may be smaller than the buffer. Strips come in the order of their offsets.
  const std::size_t first = offset_of(channel, strips.front()) / 256 * 256;
  const std::size_t end =
      offset_of(channel, strips.back()) + pixel_bytes * width * strips.back().rows;
  std::vector<glm::uvec4> copies;
  for (const Strip& strip : strips) {
    copies.emplace_back((offset_of(channel, strip) - first) / 4, strip.own_row, strip.rows, 0);
  }
  copies_.assign(copies);
  copies_.bind_storage(glsl::kCopyStorage);
  target_->bind_storage(glsl::kResultStorage, first, (end - first + 3) / 4 * 4);
  source->bind_words(glsl::kSourceUnit);
  device_.programs().use(
      {"gl/pack.comp"},
      gl::Options().set("THREE_BYTES", pixel_bytes == 3).set("THREE_WORDS", pixel_bytes == 12));
  const std::size_t words = (pixel_bytes * width * source->size().y + 3) / 4;
  gl::dispatch_groups((words + 255) / 256, static_cast<int>(strips.size()));
}

}  // namespace oriel
