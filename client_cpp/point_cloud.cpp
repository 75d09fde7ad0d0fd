#include <algorithm>
#include <cmath>
#include <numbers>

#include "client_cpp/frame.hpp"

namespace oriel::inline client {
namespace {

using Coefficients = std::array<double, 8>;
using Pair = std::array<double, 2>;

constexpr int kIterations = 30;
constexpr double kTolerance = 1e-12;

// Inverts OpenCV's rational and tangential model by Newton's method.
Pair undistort(const Coefficients& coefficients, const Pair& distorted) {
  const auto [k1, k2, p1, p2, k3, k4, k5, k6] = coefficients;
  auto [x, y] = distorted;
  for (int i = 0; i < kIterations; ++i) {
    const double r2 = x * x + y * y;
    const double below = 1 + r2 * (k4 + r2 * (k5 + r2 * k6));
    const double radial = (1 + r2 * (k1 + r2 * (k2 + r2 * k3))) / below;
    const double error_x = x * radial + 2 * p1 * x * y + p2 * (r2 + 2 * x * x) - distorted[0];
    const double error_y = y * radial + p1 * (r2 + 2 * y * y) + 2 * p2 * x * y - distorted[1];
    if (std::abs(error_x) + std::abs(error_y) < kTolerance) break;

    // d radial / d r2, then the Jacobian, which is symmetric.
    const double slope =
        (k1 + r2 * (2 * k2 + r2 * 3 * k3) - radial * (k4 + r2 * (2 * k5 + r2 * 3 * k6))) / below;
    const double xx = radial + 2 * x * x * slope + 2 * p1 * y + 6 * p2 * x;
    const double xy = 2 * (x * y * slope + p1 * x + p2 * y);
    const double yy = radial + 2 * y * y * slope + 6 * p1 * y + 2 * p2 * x;
    const double determinant = xx * yy - xy * xy;
    x -= (yy * error_x - xy * error_y) / determinant;
    y -= (xx * error_y - xy * error_x) / determinant;
  }
  return {x, y};
}

// The angle from the axis that cv::fisheye's model puts at this radius.
double fisheye_angle(const Coefficients& k, double radius) {
  double angle = radius;
  for (int i = 0; i < kIterations; ++i) {
    const double a2 = angle * angle;
    const double error = angle * (1 + a2 * (k[0] + a2 * (k[1] + a2 * (k[2] + a2 * k[3])))) - radius;
    if (std::abs(error) < kTolerance) break;
    const double slope = 1 + a2 * (3 * k[0] + a2 * (5 * k[1] + a2 * (7 * k[2] + a2 * 9 * k[3])));
    angle = std::clamp(angle - error / slope, 0.0, std::numbers::pi);
  }
  return angle;
}

Point unproject(const Camera& camera, double column, double row, double depth) {
  const auto& K = camera.K;
  double y = (row - K[5]) / K[4];
  double x = (column - K[2] - K[1] * y) / K[0];
  if (camera.projection == Projection::orthographic) return {x, y, depth};
  if (camera.projection == Projection::fisheye) {
    // Past 90 degrees both the tangent and the depth are negative.
    const double radius = std::sqrt(x * x + y * y);
    const double scale =
        radius == 0 ? 0 : std::tan(fisheye_angle(camera.distortion, radius)) / radius;
    x *= scale;
    y *= scale;
  } else if (camera.distortion != Coefficients{}) {
    const Pair ideal = undistort(camera.distortion, {x, y});
    x = ideal[0];
    y = ideal[1];
  }
  return {x * depth, y * depth, depth};
}

Point to_world(const std::array<double, 16>& m, const Point& p) {
  return {m[0] * p[0] + m[1] * p[1] + m[2] * p[2] + m[3],
          m[4] * p[0] + m[5] * p[1] + m[6] * p[2] + m[7],
          m[8] * p[0] + m[9] * p[1] + m[10] * p[2] + m[11]};
}

}  // namespace

std::vector<Point> point_cloud(const Frame& frame, Space space) {
  const Array<float> depths = frame.depth();
  const Camera& camera = frame.camera;
  std::vector<Point> points;
  points.reserve(depths.size() - std::ranges::count(depths, 0.0F));
  const float* depth = depths.data();
  for (std::uint32_t row = 0; row < camera.height; ++row) {
    for (std::uint32_t column = 0; column < camera.width; ++column, ++depth) {
      if (*depth == 0) continue;
      const Point point = unproject(camera, column, row, *depth);
      points.push_back(space == Space::world ? to_world(camera.world_from_camera, point) : point);
    }
  }
  return points;
}

}  // namespace oriel::inline client
