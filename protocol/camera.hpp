#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>

namespace oriel {

enum class Projection : std::uint8_t { pinhole, orthographic, fisheye };

using Point = std::array<double, 3>;
/// Width, then height, in pixels.
using ImageSize = std::array<std::uint32_t, 2>;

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

  // Each factory returns a valid camera or throws. Set `near`, `far`, `parent` and `world` after.

  /// `fov` is vertical, in degrees. Looking along `up`, the top of the picture is toward +Y (or
  /// +Z, if `up` is along Y).
  static Camera look_at(const Point& eye, const Point& target, double fov = 45,
                        ImageSize size = {1280, 720}, const Point& up = {0, 0, 1});

  /// `height` is the metres that the picture spans from top to bottom.
  static Camera orthographic(const Point& eye, const Point& target, double height,
                             ImageSize size = {1280, 720}, const Point& up = {0, 0, 1});

  /// `distortion` has OpenCV's 0, 4, 5 or 8 coefficients.
  static Camera from_intrinsics(const std::array<double, 9>& K, ImageSize size,
                                const std::array<double, 16>& world_from_camera,
                                std::span<const double> distortion = {});

  /// The equidistant model of `cv::fisheye`, with 0 or 4 coefficients.
  static Camera fisheye(const std::array<double, 9>& K, ImageSize size,
                        const std::array<double, 16>& world_from_camera,
                        std::span<const double> distortion = {});

  bool operator==(const Camera&) const = default;
};

/// Throws with a path such as "camera.near".
void validate(const Camera& camera);

/// A look-at camera that the scene completes: what is left out is chosen to show all its content.
struct Framing {
  ImageSize size{1280, 720};
  /// Vertical, in degrees.
  double fov = 45;
  std::optional<Point> eye;
  std::optional<Point> target;
  std::uint32_t world = 0;
  /// In place of `fov`, `eye` and `target`: a node that has a camera, by its name or by the end of
  /// it, after a "/". The camera keeps its vertical field of view at this `size`.
  std::string camera;

  bool operator==(const Framing&) const = default;
};

void validate(const Framing& framing);

}  // namespace oriel
