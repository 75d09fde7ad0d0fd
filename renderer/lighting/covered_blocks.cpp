#include "renderer/lighting/covered_blocks.hpp"

#include <algorithm>

namespace oriel {
namespace {

/// Fewer do not repay a second pass.
constexpr int kLeastBarePixels = 4096;

}  // namespace

CoveredBlocks::CoveredBlocks(glm::ivec2 picture, std::span<const DepthRange> ranges) {
  const ShadowSizes sizes(picture);
  const auto blocks = static_cast<std::size_t>(sizes.blocks.x) * sizes.blocks.y;
  const auto is_bare = [](const DepthRange& range) { return range.levels == 0; };
  for (; !ranges.empty(); ranges = ranges.subspan(blocks)) {
    std::vector<glm::ivec4>& own_covered = covered.emplace_back();
    std::vector<glm::ivec4>& own_bare = bare.emplace_back();
    const auto count = std::ranges::count_if(ranges.first(blocks), is_bare);
    if (count * sizes.block * sizes.block < kLeastBarePixels) {
      own_covered.emplace_back(0, 0, picture);
      continue;
    }
    has_bare = true;
    for (int y = 0; y < sizes.blocks.y; ++y) {
      const std::span row = ranges.subspan(static_cast<std::size_t>(y) * sizes.blocks.x);
      for (int x = 0, end = 0; x < sizes.blocks.x; x = end) {
        while (end < sizes.blocks.x && is_bare(row[end]) == is_bare(row[x])) ++end;
        (is_bare(row[x]) ? own_bare : own_covered)
            .push_back(glm::ivec4(x, y, end - x, 1) * sizes.block);
      }
    }
    if (own_covered.empty()) own_covered.emplace_back(0);
  }
}

}  // namespace oriel
