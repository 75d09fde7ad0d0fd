#pragma once

#include <cstdint>
#include <glm/vec4.hpp>
#include <stop_token>
#include <vector>

#include "protocol/resources.hpp"

namespace oriel {

using Texel = glm::vec<4, std::uint8_t>;

struct Mipmaps {
  /// Each level at its `mip_offset`, padded to whole rows of the texel memory.
  std::vector<Texel> texels;
  bool has_alpha = false;
};

/// For an sRGB texture. Each texel is the mean, in linear light and weighted by alpha, of the area
/// that it covers in the level before.
Mipmaps make_mipmaps(const TextureData& texture, const std::stop_token& stop);

}  // namespace oriel
