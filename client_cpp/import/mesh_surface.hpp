#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "protocol/geometry.hpp"

namespace oriel {

/// Triangles that are being gathered. Each array is as in `MeshData`.
struct Surface {
  std::vector<float> vertices;
  std::vector<std::uint32_t> faces;
  std::vector<float> normals;
  std::vector<float> colors;
  std::array<std::vector<float>, 4> uv;

  /// Adds the triangles that fill a polygon of three or more of `vertices`, concave or not.
  void add_polygon(std::span<const std::uint32_t> corners);

  /// Merges equal vertices. Most formats give each corner its own, which is six times as many.
  void weld();

  /// Throws if a number is not finite.
  Geometry finish() &&;
};

/// What to subtract on one axis from the vertices of a file, given the first, and to move their
/// node by. Survey coordinates would lose millimetres or more as float32. It is 0 for all others.
double origin_near(double first);

/// The number that stands for full brightness in a file, given the greatest that it has.
inline float full_color(float brightest) { return brightest > 2 ? 255 : 1; }

/// Takes r, g, b, a as mesh files have them: in sRGB, up to 1 or else up to 255, and perhaps with
/// an alpha that is 0 throughout because nobody set it.
void make_colors_linear(std::vector<float>& colors);

}  // namespace oriel
