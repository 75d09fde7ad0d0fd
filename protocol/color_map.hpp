// From scalars to colours, for the renderer and for legends.
#pragma once

#include <array>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <optional>
#include <span>

#include "protocol/scene_version.hpp"

namespace oriel {

struct Style;

/// For a node with neither a material nor colours.
inline constexpr glm::vec4 kPlainColor{0.6F, 0.6F, 0.6F, 1};

/// Linear r, g, b at even steps from one end of a style's colour map to the other. The style must
/// outlive them.
std::span<const float> color_map_of(const Style& style);

/// The linear colour at a fraction of the way along a style's map, which is clamped.
glm::vec4 map_color(const Style& style, float fraction);

/// Whether scalars colour its vertices: its own, or the heights of a height map that names a map.
bool has_vertex_scalars(const SceneNode& node);

/// The scalars at the two ends of a node's colour map, which differ; nothing if it has no scalars.
std::optional<std::array<float, 2>> scalar_range_of(const SceneNode& node);

/// How one node's scalars become colours. The node must outlive it.
class ScalarColors {
 public:
  explicit ScalarColors(const SceneNode& node);

  /// 0 and 1 at the ends of the range. It is finite, unless the scalar is NaN.
  float fraction(float scalar) const;
  glm::vec3 color(float scalar) const;
  /// The same for many, and quicker. The fourth number of each is 0.
  void colors(std::span<const float> scalars, std::span<glm::vec4> results) const;

  std::span<const float> map() const { return map_; }
  const glm::vec3& nan_color() const { return nan_color_; }

 private:
  std::span<const float> map_;
  glm::vec3 nan_color_;
  double low_ = 0;
  double rate_ = 1;
};

}  // namespace oriel
