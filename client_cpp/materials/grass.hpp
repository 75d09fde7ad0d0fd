#pragma once

#include <array>
#include <cstdint>

#include "client_cpp/shapes.hpp"

namespace oriel::inline client {

struct GrassOptions {
  /// Of the tallest blades, in metres. It is what a material's `wind_tip` should be.
  double height = 0.3;
  /// At the root.
  double width = 0.012;
  std::uint32_t seed = 0;
};

/// Curved blades that stand at random on a centred rectangle, as one mesh of three triangles a
/// blade. Its vertex colours darken toward the roots, and multiply the material's.
struct GrassPatch : Shape {
  GrassPatch(const std::array<double, 2>& size, std::uint32_t blades,
             const GrassOptions& options = {});
};

}  // namespace oriel::inline client
