#pragma once

#include <cstdint>
#include <glm/vec2.hpp>

#include "renderer/gl/object.hpp"

namespace oriel::gl {

enum class Format : std::uint8_t {
  rgba8,
  srgba8,
  r32f,
  r32ui,
  rg16,
  rgba32f,
  rgba32ui,
  depth32f,
};

/// A two-dimensional array texture of one level, clamped at its edges. `rgba8` and `rg16` are
/// filtered linearly.
class Texture {
 public:
  Texture(const char* label, Format format, glm::ivec2 size = {})
      : label_(label), format_(format), size_(size) {}

  /// True if the storage was replaced, which loses the content unless `keep` is set.
  bool reserve(int layers, bool keep = false);

  /// Overwrites whole rows of one layer.
  void write(int layer, int first_row, int rows, const void* pixels);

  void bind(int unit) const;
  /// Binds the same texels as words, so that a shader can copy them exactly.
  void bind_words(int unit);
  void bind_image(int unit) const;
  /// For a format of one word.
  void bind_word_image(int unit) const;

  unsigned id() const { return object_.id(); }
  Format format() const { return format_; }
  glm::ivec2 size() const { return size_; }
  int layers() const { return layers_; }
  std::uint64_t bytes() const;

 private:
  const char* label_;
  Format format_;
  glm::ivec2 size_;
  int layers_ = 0;
  Object object_;
  Object words_;
};

}  // namespace oriel::gl
