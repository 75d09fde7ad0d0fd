#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "protocol/scene_version.hpp"
#include "renderer/geometry/extent.hpp"
#include "renderer/gl/buffer.hpp"

namespace oriel {

/// The instances in one world and on some layers.
struct Selection {
  /// Of `InstanceOrder::indices`.
  struct Run {
    std::uint32_t first;
    std::uint32_t count;
  };

  std::vector<Run> runs;
  /// With full meshes, and nothing culled.
  std::uint64_t primitives = 0;
};

/// A scene's instances sorted by world and layer, so that a view visits only its own, however many
/// worlds there are.
class InstanceOrder {
 public:
  void clear();
  /// Adds a node's records, which begin at `first`. `primitives` is the count for one instance.
  void add(const SceneVersion& version, const SceneNode& node, std::uint32_t first,
           std::uint32_t pieces, std::uint64_t primitives);
  /// After the last `add`.
  void finish();
  void forget_extents();

  Selection select(std::uint32_t world, const LayerFilter& layers) const;
  Extent extent(std::uint32_t world, const LayerFilter& layers,
                std::span<const glsl::Instance> instances);

  std::span<const std::uint32_t> indices(const Selection::Run& run) const {
    return std::span(indices_).subspan(run.first, run.count);
  }
  void bind() const { buffer_.bind_storage(glsl::kOrderStorage); }

 private:
  struct Bucket {
    /// Until `finish`.
    std::vector<std::uint32_t> members;
    Selection::Run run{};
    std::uint64_t primitives = 0;
    std::optional<Extent> extent;
  };

  std::map<std::int64_t, std::map<std::string, Bucket>> worlds_;
  std::vector<std::uint32_t> indices_;
  gl::Buffer buffer_{"instance order"};
};

}  // namespace oriel
