#pragma once

#include <array>
#include <optional>

#include "protocol/camera.hpp"

namespace oriel {

/// Whether a camera's rays are not simply those of its `K`.
bool has_lens(const Camera& camera);

/// Finds the ray that a perspective or fisheye camera images at a pixel, by inverting OpenCV's
/// distortion formulas.
class Lens {
 public:
  struct Ray {
    /// In the camera's axes, with z = 1; for a fisheye, of length 1.
    Point direction;
    /// False beyond the angle at which the distortion folds back on itself. No light gets there.
    bool valid;
  };

  explicit Lens(const Camera& camera);

  Ray ray(double x, double y) const;

  /// The other way, from a direction in the camera's axes to the x and y that `K` turns into a
  /// pixel; nothing where no light gets through.
  std::optional<std::array<double, 2>> distort(const Point& direction) const;

 private:
  /// The distorted radius, for an undistorted one or a fisheye's angle, and its derivative.
  std::array<double, 2> distort_radius(double radius) const;
  double undistort_radius(double distorted) const;

  bool fisheye_;
  std::array<double, 9> intrinsics_;
  std::array<double, 8> coefficients_;
  /// Up to here, the distorted radius rises.
  double limit_ = 0;
  double distorted_limit_ = 0;
};

}  // namespace oriel
