#pragma once

#include <cstddef>
#include <cstdint>
#include <glm/vec2.hpp>

#include "renderer/gl/object.hpp"

namespace oriel::gl {

enum class Format : std::uint8_t {
  rgba8,
  r32f,
  r32ui,
  rgba16,
  rgba16f,
  rgba32f,
  rgba32ui,
  depth32f,
};

struct TextureLayout {
  int levels = 1;
  /// Otherwise it is clamped there, as at its other edges.
  bool wraps_u = false;
};

/// A two-dimensional array texture. Formats of 8 and 16 bits a component are filtered linearly.
class Texture {
 public:
  Texture(const char* label, Format format, glm::ivec2 size = {}, TextureLayout layout = {})
      : label_(label), format_(format), size_(size), layout_(layout) {}

  /// True if the storage was replaced, which loses the content unless `keep` is set.
  bool reserve(int layers, bool keep = false);

  /// Overwrites a rectangle of one layer.
  void write(int layer, glm::ivec2 corner, glm::ivec2 size, const void* pixels);

  /// Waits for whole rows of one layer of `rgba8`, and gives three bytes of each texel.
  void read_rgb(int layer, int first_row, int rows, std::byte* pixels) const;

  /// Overwrites one level of the first layer. `rgba16f` takes three floats a texel.
  void write_level(int level, const void* pixels);
  /// Makes each level from the one before.
  void make_mipmaps();

  /// On llvmpipe one of unsigned words also takes an image unit; see shaders/gl/fetch.glsl.
  void bind(int unit) const;
  /// Binds the same texels as words, so that a shader can copy them exactly.
  void bind_words(int unit);
  void bind_image(int unit, int level = 0) const;
  /// For a format of one word.
  void bind_word_image(int unit) const;

  /// A texture that shares the first level of some layers.
  Object view(int first_layer, int layers) const;

  unsigned id() const { return object_.id(); }
  Format format() const { return format_; }
  glm::ivec2 size() const { return size_; }
  int layers() const { return layers_; }
  int levels() const { return layout_.levels; }
  std::uint64_t bytes() const;

 private:
  const char* label_;
  Format format_;
  glm::ivec2 size_;
  TextureLayout layout_;
  int layers_ = 0;
  Object object_;
  Object words_;
};

}  // namespace oriel::gl
