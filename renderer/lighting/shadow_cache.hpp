#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <tuple>

#include "protocol/layer_filter.hpp"
#include "renderer/gl/texture.hpp"
#include "renderer/materials/material_inputs.hpp"
#include "renderer/shared_glsl.hpp"

namespace oriel {

/// Shadow maps of one size, a layer each, which all cameras of one version share.
class ShadowCache {
 public:
  /// All that decides a tile's texels, besides the scene's geometry and the tile's own key.
  struct Conditions {
    float lod_error;
    LayerFilter layers;
    std::vector<std::string> hidden;
    WindState wind;

    bool operator==(const Conditions&) const = default;
  };

  struct TileKey {
    std::int32_t world;
    std::uint32_t skipped_instance;
    std::array<float, 3> direction;
    /// A directional light's level; a lamp's face.
    int part;
    /// Whole numbers: across the light in tiles, and along it in `ShadowPlan::kDepthStep`s. Or the
    /// lamp's position.
    std::array<double, 3> place;
    /// A lamp's focal length, near and far.
    std::array<double, 3> lens{};

    auto operator<=>(const TileKey&) const = default;
  };

  ShadowCache(gl::Format format, int tile_size)
      : tiles_("shadow tiles", format, glm::ivec2(tile_size)) {}

  /// Keeps the tiles only if they were drawn under the same conditions.
  void require(const Conditions& conditions) {
    if (conditions_ != conditions) clear();
    conditions_ = conditions;
  }

  void clear() { layers_.clear(); }

  /// A new tile gets the next layer, and is the caller's to draw.
  struct Found {
    int layer;
    bool is_new;
  };
  Found find_or_add(const TileKey& key) {
    const auto [entry, is_new] = layers_.try_emplace(key, size());
    return {entry->second, is_new};
  }

  int size() const { return static_cast<int>(layers_.size()); }

  /// OpenGL's promised 2,048 layers, or 1 GiB.
  int most_tiles() const { return std::min(2048, (1 << 28) / (tiles_.size().x * tiles_.size().y)); }

  gl::Texture& tiles() { return tiles_; }

 private:
  std::optional<Conditions> conditions_;
  std::map<TileKey, int> layers_;
  gl::Texture tiles_;
};

/// One scene's, by format, size and texture unit.
using ShadowCaches = std::map<std::tuple<gl::Format, int, int>, ShadowCache>;

}  // namespace oriel
