#pragma once

#include <cstdint>
#include <optional>

#include "client_cpp/models/asset.hpp"
#include "protocol/scene_version.hpp"

namespace oriel::inline client {

/// What a capture of an asset draws, over all nodes and instances: not its collision geometry.
struct AssetSummary {
  std::uint64_t triangles = 0;
  /// Boxes, spheres and the like, which are exact and have no triangles.
  std::uint64_t shapes = 0;
  /// The least and the greatest corner of the tightest box; none if nothing is drawn.
  std::optional<std::array<Point, 2>> bounds;
};

AssetSummary summarize(const Asset& asset);
AssetSummary summarize(const VersionPtr& version);

}  // namespace oriel::inline client
