#include "renderer/lighting/shading_parts.hpp"

#include <algorithm>
#include <span>

namespace oriel {
namespace {

/// Each run of such blocks in a row.
ShadingPart part_of(const ShadowSizes& sizes, std::span<const BlockNeeds> blocks,
                    BlockNeeds needs) {
  ShadingPart part{needs};
  while (!blocks.empty()) {
    std::vector<glm::ivec4>& rectangles = part.regions.emplace_back();
    for (int y = 0; y < sizes.blocks.y; ++y, blocks = blocks.subspan(sizes.blocks.x)) {
      for (int x = 0; x < sizes.blocks.x; ++x) {
        if (blocks[x] != needs) continue;
        if (x > 0 && blocks[x - 1] == needs) {
          rectangles.back().z += sizes.block;
        } else {
          rectangles.push_back(glm::ivec4(x, y, 1, 1) * sizes.block);
        }
      }
    }
  }
  // The driver compiles at a draw.
  if (part.regions.front().empty()) part.regions.front().emplace_back(0);
  return part;
}

}  // namespace

std::vector<ShadingPart> shading_parts(glm::ivec2 picture, std::vector<BlockNeeds> blocks,
                                       bool sunlit_apart) {
  const ShadowSizes sizes(picture);
  if (!sunlit_apart) std::ranges::replace(blocks, BlockNeeds::no_shadow, BlockNeeds::everything);
  std::vector parts{part_of(sizes, blocks, BlockNeeds::everything),
                    part_of(sizes, blocks, BlockNeeds::background)};
  if (sunlit_apart) parts.push_back(part_of(sizes, blocks, BlockNeeds::no_shadow));
  return parts;
}

}  // namespace oriel
