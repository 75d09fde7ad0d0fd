// Shapes that are drawn over the finished picture, on the debug layer: see docs/styles.md.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "client_cpp/shapes.hpp"

namespace oriel::inline client {

/// Text of a constant size in pixels: one for each label, or one for all. A text is UTF-8, and may
/// have several lines.
struct Labels : Shape {
  /// At these points, which `Node::set` may change in number. One that is not finite is not drawn.
  Labels(const ArrayView& xyz, const std::vector<std::string>& texts);
  /// At the node's own poses, so that with a parent there is one on each of its instances.
  explicit Labels(const std::vector<std::string>& texts);
};

/// Lines on the node's XY plane. The two lengths are its style's `grid_spacing` and `grid_size`.
struct Grid : Shape {
  explicit Grid(std::optional<double> spacing = {}, std::optional<double> size = {});
};

}  // namespace oriel::inline client
