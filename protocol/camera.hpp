#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <string>

namespace oriel {

enum class Projection : std::uint8_t { pinhole, orthographic, fisheye };

/// A camera in OpenCV's convention: x right, y down, z forward, and the centre of the top-left
/// pixel at (0, 0).
struct Camera {
  Projection projection = Projection::pinhole;
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  /// Row-major intrinsics: fx, skew, cx, 0, fy, cy, 0, 0, 1. For an orthographic camera, fx and
  /// fy are pixels a metre.
  std::array<double, 9> K{};
  /// Pinhole: k1, k2, p1, p2, k3, k4, k5, k6. Fisheye (equidistant): k1 to k4, then zeros.
  std::array<double, 8> distortion{};
  /// Row-major and rigid. With a parent, it is the pose in that node's frame.
  std::array<double, 16> world_from_camera{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
  /// Metres along the optical axis; for a fisheye, along the ray. Precision depends on neither.
  double near = 1e-4;
  double far = std::numeric_limits<double>::infinity();
  /// The node that carries the camera, or empty.
  std::string parent;
  /// The camera sees this world's instances and those that are in every world.
  std::uint32_t world = 0;

  bool operator==(const Camera&) const = default;
};

}  // namespace oriel
