#include "renderer/gl/texture.hpp"

#include <glad/gl.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

#include "renderer/gl/context.hpp"
#include "renderer/shared_glsl.hpp"

namespace oriel::gl {
namespace {

struct FormatInfo {
  GLenum internal;
  GLenum components;
  GLenum type;
  unsigned bytes;
  GLint filter = GL_NEAREST;
};

const FormatInfo& info(Format format) {
  static constexpr std::array<FormatInfo, 8> kFormats{{
      {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, 4, GL_LINEAR},
      {GL_R32F, GL_RED, GL_FLOAT, 4},
      {GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, 4},
      {GL_RGBA16, GL_RGBA, GL_UNSIGNED_SHORT, 8, GL_LINEAR},
      {GL_RGBA16F, GL_RGB, GL_FLOAT, 8, GL_LINEAR},
      {GL_RGBA32F, GL_RGBA, GL_FLOAT, 16},
      {GL_RGBA32UI, GL_RGBA_INTEGER, GL_UNSIGNED_INT, 16},
      {GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT, 4},
  }};
  return kFormats.at(static_cast<std::size_t>(format));
}

void set_sampling(GLuint texture, GLint filter, TextureLayout layout = {}) {
  glTextureParameteri(texture, GL_TEXTURE_MIN_FILTER,
                      layout.levels > 1 ? GL_LINEAR_MIPMAP_LINEAR : filter);
  glTextureParameteri(texture, GL_TEXTURE_MAG_FILTER, filter);
  glTextureParameteri(texture, GL_TEXTURE_WRAP_S, layout.wraps_u ? GL_REPEAT : GL_CLAMP_TO_EDGE);
  glTextureParameteri(texture, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

Object make_view(GLuint texture, GLenum format, int first_layer, int layers) {
  GLuint name = 0;
  glGenTextures(1, &name);
  glTextureView(name, GL_TEXTURE_2D_ARRAY, texture, format, 0, 1, first_layer, layers);
  return {Object::Kind::texture, name};
}

}  // namespace

bool Texture::reserve(int layers, bool keep) {
  if (layers <= layers_) return false;
  if (!keep) *this = Texture(label_, format_, size_, layout_);

  Texture grown(label_, format_, size_, layout_);
  GLuint name = 0;
  glCreateTextures(GL_TEXTURE_2D_ARRAY, 1, &name);
  grown.object_ = Object(Object::Kind::texture, name);
  grown.layers_ = layers;
  glTextureStorage3D(name, levels(), info(format_).internal, size_.x, size_.y, layers);
  grown.object_.allocated(label_, grown.bytes());
  set_sampling(name, info(format_).filter, layout_);
  if (layers_ != 0) {
    glCopyImageSubData(id(), GL_TEXTURE_2D_ARRAY, 0, 0, 0, 0, name, GL_TEXTURE_2D_ARRAY, 0, 0, 0, 0,
                       size_.x, size_.y, layers_);
  }
  *this = std::move(grown);
  return true;
}

void Texture::write(int layer, glm::ivec2 corner, glm::ivec2 size, const void* pixels) {
  glTextureSubImage3D(id(), 0, corner.x, corner.y, layer, size.x, size.y, 1,
                      info(format_).components, info(format_).type, pixels);
}

void Texture::read_rgb(int layer, int first_row, int rows, std::byte* pixels) const {
  // Mesa would drop the fourth byte one at a time. These are few enough to stay in the cache.
  const int most_rows = std::clamp((1 << 16) / size_.x, 1, rows);
  std::vector<std::uint32_t> texels(static_cast<std::size_t>(most_rows) * size_.x);
  glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
  for (int row = 0; row < rows; row += most_rows) {
    const int count = std::min(most_rows, rows - row);
    glGetTextureSubImage(id(), 0, 0, first_row + row, layer, size_.x, count, 1, GL_RGBA,
                         GL_UNSIGNED_BYTE, 4 * count * size_.x, texels.data());
    // Each overwrites the fourth byte of the one before.
    const std::uint32_t* last = &texels[count * size_.x - 1];
    for (const std::uint32_t* texel = texels.data(); texel < last; ++texel, pixels += 3) {
      std::memcpy(pixels, texel, 4);
    }
    pixels = std::copy_n(reinterpret_cast<const std::byte*>(last), 3, pixels);
  }
}

void Texture::write_level(int level, const void* pixels) {
  glTextureSubImage3D(id(), level, 0, 0, 0, size_.x >> level, size_.y >> level, 1,
                      info(format_).components, info(format_).type, pixels);
}

void Texture::make_mipmaps() { glGenerateTextureMipmap(id()); }

std::uint64_t Texture::bytes() const {
  const std::uint64_t first = std::uint64_t{info(format_).bytes} * size_.x * size_.y * layers_;
  return levels() > 1 ? first * 4 / 3 : first;
}

void Texture::bind(int unit) const {
  glBindTextureUnit(unit, id());
  if (current_context()->on_cpu && info(format_).type == GL_UNSIGNED_INT) {
    glBindImageTexture(glsl::kFetchedImage + unit, id(), 0, GL_TRUE, 0, GL_READ_ONLY,
                       info(format_).internal);
  }
}

Object Texture::view(int first_layer, int layers) const {
  return make_view(id(), info(format_).internal, first_layer, layers);
}

void Texture::bind_words(int unit) {
  if (words_.id() == 0) {
    words_ = make_view(id(), info(format_).bytes == 4 ? GL_R32UI : GL_RGBA32UI, 0, layers_);
    set_sampling(words_.id(), GL_NEAREST);
  }
  glBindTextureUnit(unit, words_.id());
}

void Texture::bind_image(int unit, int level) const {
  glBindImageTexture(unit, id(), level, GL_TRUE, 0, GL_READ_WRITE, info(format_).internal);
}

void Texture::bind_word_image(int unit) const {
  glBindImageTexture(unit, id(), 0, GL_TRUE, 0, GL_READ_WRITE, GL_R32UI);
}

}  // namespace oriel::gl
