#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "protocol/layer_filter.hpp"
#include "renderer/geometry/disturbance.hpp"
#include "renderer/geometry/features.hpp"
#include "renderer/gl/texture.hpp"
#include "renderer/materials/material_inputs.hpp"
#include "renderer/shared_glsl.hpp"

namespace oriel {

/// Shadow maps of one size, a layer each, which all cameras share until something in them changes.
class ShadowCache {
 public:
  /// All that decides a tile's texels, besides the scene's geometry and the tile's own key.
  struct Conditions {
    float lod_error;
    RasterizerChoice rasterizer;
    LayerFilter layers;
    std::vector<std::string> hidden;
    WindState wind;
    SceneFeatures features;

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

  void clear() { forget(Disturbance(true)); }

  /// Drops the tiles that it touches. They come back in the last layers, so what moves at every
  /// step leaves gaps only once.
  void forget(const Disturbance& disturbance) {
    std::erase_if(layers_,
                  [&](const auto& entry) { return disturbance.touches(entry.second.view); });
    size_ = 0;
    for (const auto& [key, tile] : layers_) size_ = std::max(size_, tile.layer + 1);
  }

  /// A new tile gets the next layer, and is the caller's to draw.
  struct Found {
    int layer;
    bool is_new;
  };
  Found find_or_add(const TileKey& key, const glsl::View& view) {
    const bool is_new = add_expected(key, view);
    Tile& tile = layers_.at(key);
    tile.asked_for = true;
    return {tile.layer, is_new};
  }

  /// The tiles that the next picture is likely to ask for, in order; often none.
  std::span<const TileKey> expected() const {
    return std::span(asked_).first(steady_ ? asked_.size() : 0);
  }

  /// Gives one of those the next layer, for the caller to draw. False if it has one.
  bool add_expected(const TileKey& key, const glsl::View& view) {
    // A key's place counts from an anchor, which may have moved.
    const auto found = layers_.find(key);
    if (found != layers_.end() && found->second.view.cell == view.cell &&
        found->second.view.offset == view.offset) {
      return false;
    }
    layers_.insert_or_assign(key, Tile{size_++, view});
    return true;
  }

  /// After a picture's last `find_or_add`. Its tiles are expected again if most were also those of
  /// the picture before.
  void end_picture() {
    const std::vector<TileKey> before = std::exchange(asked_, {});
    std::size_t again = 0;
    for (auto& [key, tile] : layers_) {
      if (!std::exchange(tile.asked_for, false)) continue;
      asked_.push_back(key);
      again += std::binary_search(before.begin(), before.end(), key) ? 1 : 0;
    }
    steady_ = 4 * again >= 3 * before.size() && again > 0;
  }

  /// In layers, gaps included.
  int size() const { return size_; }

  /// OpenGL's promised 2,048 layers, or 1 GiB.
  int most_tiles() const { return std::min(2048, (1 << 28) / (tiles_.size().x * tiles_.size().y)); }

  gl::Texture& tiles() { return tiles_; }

 private:
  struct Tile {
    int layer;
    glsl::View view;
    /// By the current picture.
    bool asked_for = false;
  };

  std::optional<Conditions> conditions_;
  std::map<TileKey, Tile> layers_;
  int size_ = 0;
  std::vector<TileKey> asked_;
  bool steady_ = false;
  gl::Texture tiles_;
};

/// One scene's, by format, size and texture unit.
using ShadowCaches = std::map<std::tuple<gl::Format, int, int>, ShadowCache>;

}  // namespace oriel
