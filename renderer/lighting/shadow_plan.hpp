#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "protocol/bounds.hpp"
#include "renderer/geometry/cells.hpp"
#include "renderer/geometry/lens_map.hpp"
#include "renderer/lighting/sun_frame.hpp"

namespace oriel {

/// The sizes with which a camera of some size looks for shadows.
struct ShadowSizes {
  explicit ShadowSizes(glm::ivec2 picture);

  /// The side of a tile in texels, with its border; and without.
  int tile;
  int pitch;
  /// The side of the squares of pixels whose depths are summed up, and how many there are.
  int block;
  glm::ivec2 blocks;
};

/// One block's result from shaders/lighting/depth_ranges.comp. Depths count from the near plane.
struct DepthRange {
  float least;
  float greatest;
  std::uint32_t levels;
  std::uint32_t unused;
};

/// The air before a camera that needs shadows too, as volumetric fog does.
struct AirReach {
  /// In depth; 0 for none.
  float range = 0;
  /// How many levels coarser than a surface's its tiles are.
  int coarseness = 0;
};

/// The depths that one camera sees.
struct Sighting {
  const glsl::View& view;
  /// Null for a camera without one.
  const LensMap* lens;
  ShadowSizes sizes;
  std::span<const DepthRange> ranges;
  AirReach air{};
};

/// Around all that it sees, in the world.
Bounds seen_box(const Sighting& sighting);

/// The shadow tiles that cover what one camera sees, with texels about the size of its pixels. It
/// depends on that camera and its world alone.
struct ShadowPlan {
  static constexpr int kMostTiles = 512;
  /// A tile's depth range is centred on a multiple of this many texels along the light.
  static constexpr double kDepthStep = glsl::kShadowDepthRange / 4;

  /// A rectangle of the tiles of one level. Tile (0, 0) is centred on the frame's anchor.
  struct Window {
    glm::dvec2 first_tile{0};
    glm::ivec2 tiles{0};
    /// In `kDepthStep`s.
    double depth = 0;
    /// Row by row.
    std::vector<bool> needed;
  };

  int tile_count = 0;
  /// How many levels coarser than asked for it had to be, to stay within the limits.
  int coarsening = 0;
  int first_level = 0;
  /// One for each level from the first on.
  std::vector<Window> windows;
};

ShadowPlan plan_shadows(const Sighting& sighting, const SunFrame& frame, int most_tiles);

/// What shading has to work out in a block of pixels.
enum class BlockNeeds : std::uint8_t { background, no_shadow, everything };

/// Raises each block that this light's casters may shade to `everything`.
void mark_shaded(const Sighting& sighting, const SunFrame& frame, const ShadowPlan& plan,
                 std::span<BlockNeeds> blocks);

}  // namespace oriel
