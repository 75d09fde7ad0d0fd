#include "protocol/color_map.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

#include "protocol/color_map_tables.hpp"
#include "protocol/style.hpp"

namespace oriel {
namespace {

glm::vec3 color_at(std::span<const float> map, float fraction) {
  const std::size_t last = map.size() / 3 - 1;
  const float place = (fraction > 0 ? std::min(fraction, 1.0F) : 0) * static_cast<float>(last);
  const auto below = static_cast<std::size_t>(place);
  const auto row = [&](std::size_t i) {
    return glm::vec3(map[3 * i], map[3 * i + 1], map[3 * i + 2]);
  };
  const float share = place - static_cast<float>(below);
  return glm::min(glm::mix(row(below), row(std::min(below + 1, last)), share), 1.0F);
}

}  // namespace

std::span<const float> color_map_of(const Style& style) {
  if (const TexturePtr& image = style.color_map_image) {
    return image->radiance.span().first(std::size_t{3} * image->width);
  }
  if (style.color_map == ColorMap::turbo) return turbo_table();
  return style.color_map == ColorMap::coolwarm ? coolwarm_table() : viridis_table();
}

glm::vec4 map_color(const Style& style, float fraction) {
  return {color_at(color_map_of(style), fraction), 1};
}

bool has_vertex_scalars(const SceneNode& node) {
  if (!node.vertex_scalars.empty()) return true;
  if (node.geometry.form != Form::height_map || !node.instances.scalars.empty()) return false;
  const Style& style = style_of(node);
  return style.color_map != ColorMap::automatic || style.color_map_image != nullptr;
}

std::optional<std::array<float, 2>> scalar_range_of(const SceneNode& node) {
  if (node.instances.scalars.empty() && !has_vertex_scalars(node)) return {};
  if (const glm::vec2 given = style_of(node).scalar_range; given.x != given.y) {
    return std::array{given.x, given.y};
  }
  const auto [low, high] = node.scalar_extent.value_or(std::array{0.0F, 1.0F});
  if (low != high) return std::array{low, high};
  // A field that is the same everywhere takes the middle of the map.
  const float margin = std::max(0.5F, std::abs(low) / 1024);
  const float middle = std::clamp(low, -3e38F, 3e38F);
  return std::array{middle - margin, middle + margin};
}

ScalarColors::ScalarColors(const SceneNode& node) : nan_color_(style_of(node).nan_color) {
  const auto range = scalar_range_of(node);
  if (!range) return;
  map_ = color_map_of(style_of(node));
  low_ = (*range)[0];
  rate_ = 1 / ((*range)[1] - low_);
}

float ScalarColors::fraction(float scalar) const {
  // Not to 0 and 1, since a triangle interpolates it before it is mapped.
  constexpr double kFarthest = 1e6;
  return static_cast<float>(std::clamp((scalar - low_) * rate_, -kFarthest, kFarthest));
}

glm::vec3 ScalarColors::color(float scalar) const {
  return std::isnan(scalar) ? nan_color_ : color_at(map_, fraction(scalar));
}

void ScalarColors::colors(std::span<const float> scalars, std::span<glm::vec4> results) const {
  // A copy, which the compiler knows that no result overlaps.
  const ScalarColors own = *this;
  for (std::size_t i = 0; i < scalars.size(); ++i) results[i] = {own.color(scalars[i]), 0};
}

}  // namespace oriel
