#include "renderer/gl/buffer.hpp"

#include <fmt/core.h>
#include <glad/gl.h>

#include <algorithm>
#include <cstring>

#include "protocol/error.hpp"
#include "renderer/shared_glsl.hpp"

namespace oriel::gl {

bool Buffer::reserve(std::size_t bytes, bool keep) {
  if (bytes <= size_ && id() != 0) return false;
  // A multiple of every texel's size.
  constexpr std::size_t kGrain = 768;
  const std::size_t spare = size_ / (size_ < (16 << 20) ? 2 : 8);
  const std::size_t size =
      (std::max({bytes, size_ + spare, kGrain}) + kGrain - 1) / kGrain * kGrain;
  if (!keep) *this = Buffer(label_, memory_);

  GLuint name = 0;
  glCreateBuffers(1, &name);
  Object object(Object::Kind::buffer, name);
  const GLbitfield access = GL_MAP_READ_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT |
                            (memory_ == Memory::host ? GL_MAP_WRITE_BIT : 0);
  const bool mapped = memory_ != Memory::device;
  const bool written = memory_ == Memory::device || memory_ == Memory::visible;
  glNamedBufferStorage(
      name, static_cast<GLsizeiptr>(size), nullptr,
      (mapped ? access | GL_CLIENT_STORAGE_BIT : 0) | (written ? GL_DYNAMIC_STORAGE_BIT : 0));
  object.allocated(label_, size);
  if (mapped) {
    auto* memory = static_cast<std::byte*>(
        glMapNamedBufferRange(name, 0, static_cast<GLsizeiptr>(size), access));
    check_errors("mapping a buffer");
    const std::byte* before = std::exchange(mapped_, memory);
    if (!written) std::copy_n(before, size_, memory);
  }
  if (written && size_ != 0) {
    glCopyNamedBufferSubData(id(), name, 0, 0, static_cast<GLsizeiptr>(size_));
  }
  object_ = std::move(object);
  size_ = size;
  return true;
}

void Buffer::write_bytes(std::size_t offset, std::span<const std::byte> bytes) {
  if (bytes.empty()) return;
  glNamedBufferSubData(id(), static_cast<GLintptr>(offset), static_cast<GLsizeiptr>(bytes.size()),
                       bytes.data());
}

void Buffer::fill(std::uint32_t word, std::size_t offset, std::size_t bytes) {
  glClearNamedBufferSubData(id(), GL_R32UI, static_cast<GLintptr>(offset),
                            static_cast<GLsizeiptr>(bytes), GL_RED_INTEGER, GL_UNSIGNED_INT, &word);
}

void Buffer::bind_storage(int binding) const {
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, binding, id());
}

void Buffer::bind_storage(int binding, std::size_t offset, std::size_t bytes) const {
  glBindBufferRange(GL_SHADER_STORAGE_BUFFER, binding, id(), static_cast<GLintptr>(offset),
                    static_cast<GLsizeiptr>(bytes));
}

void Buffer::bind_uniform(int binding, std::size_t offset, std::size_t bytes) const {
  glBindBufferRange(GL_UNIFORM_BUFFER, binding, id(), static_cast<GLintptr>(offset),
                    static_cast<GLsizeiptr>(bytes));
}

void read_bytes(const Buffer& source, std::size_t offset, Buffer& staging,
                std::span<std::byte> bytes) {
  staging.reserve(bytes.size());
  barrier();
  glCopyNamedBufferSubData(source.id(), staging.id(), static_cast<GLintptr>(offset), 0,
                           static_cast<GLsizeiptr>(bytes.size()));
  Fence().wait();
  std::memcpy(bytes.data(), staging.mapped(), bytes.size());
}

unsigned Table::format() const {
  if (words_ == 1) return GL_R32UI;
  return words_ == 3 ? GL_RGB32UI : GL_RGBA32UI;
}

bool Table::reserve(std::size_t bytes, bool keep) {
  if (bytes <= buffer_.size() && texture_.id() != 0) return false;
  GLint most_texels = 0;
  glGetIntegerv(GL_MAX_TEXTURE_BUFFER_SIZE, &most_texels);
  const std::size_t most = std::size_t{4} * words_ * static_cast<std::size_t>(most_texels);
  if (bytes > most) {
    throw Error(ErrorCode::limit_exceeded, "",
                fmt::format("{} need {} MiB, and this device can address {}", buffer_.label(),
                            bytes >> 20, most >> 20));
  }
  buffer_.reserve(bytes, keep);
  GLuint name = 0;
  glCreateTextures(GL_TEXTURE_BUFFER, 1, &name);
  texture_ = Object(Object::Kind::texture, name);
  glTextureBuffer(name, format(), buffer_.id());
  return true;
}

void Table::bind(int unit) const {
  glBindTextureUnit(unit, texture_.id());
  if (unit <= glsl::kMaterialUnit) buffer_.bind_storage(glsl::kTableStorage + unit);
}

void Table::bind_image(int unit) const {
  glBindImageTexture(unit, texture_.id(), 0, GL_FALSE, 0, GL_READ_WRITE, format());
}

}  // namespace oriel::gl
