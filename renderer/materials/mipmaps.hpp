#pragma once

#include <cstdint>
#include <glm/vec4.hpp>
#include <stop_token>

#include "protocol/buffer.hpp"
#include "protocol/resources.hpp"

namespace oriel {

using Texel = glm::vec<4, std::uint8_t>;

/// Each level at its `mip_offset`, in whole rows of the texel memory.
struct Mipmaps {
  /// The first rows are the texture's own pixels, and are not copied.
  std::size_t own_rows = 0;
  /// The other rows.
  Buffer<Texel> texels;
  bool has_alpha = false;
};

enum class TextureUse : std::uint8_t {
  data,
  /// sRGB, which is averaged as linear light.
  color,
  /// The same, with alpha for coverage: what is clear adds no colour.
  cutout,
};

/// Each texel is the mean of the area that it covers in the level before.
Mipmaps make_mipmaps(const TextureData& texture, TextureUse use, const std::stop_token& stop);

}  // namespace oriel
