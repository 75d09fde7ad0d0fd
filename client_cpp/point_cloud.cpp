#include <algorithm>
#include <optional>

#include "client_cpp/frame.hpp"
#include "protocol/lens.hpp"

namespace oriel::inline client {
namespace {

Point unproject(const Camera& camera, double column, double row, double depth) {
  const auto& K = camera.K;
  const double y = (row - K[5]) / K[4];
  const double x = (column - K[2] - K[1] * y) / K[0];
  if (camera.projection == Projection::orthographic) return {x, y, depth};
  return {x * depth, y * depth, depth};
}

Point unproject(const Lens& lens, double column, double row, double depth) {
  // Past 90 degrees, both a fisheye's z and the depth are negative.
  const auto [x, y, z] = lens.ray(column, row).direction;
  return {x * depth / z, y * depth / z, depth};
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
  const auto lens = has_lens(camera) ? std::make_optional<Lens>(camera) : std::nullopt;
  std::vector<Point> points;
  points.reserve(depths.size() - std::ranges::count(depths, 0.0F));
  const float* depth = depths.data();
  for (std::uint32_t row = 0; row < camera.height; ++row) {
    for (std::uint32_t column = 0; column < camera.width; ++column, ++depth) {
      if (*depth == 0) continue;
      const Point point =
          lens ? unproject(*lens, column, row, *depth) : unproject(camera, column, row, *depth);
      points.push_back(space == Space::world ? to_world(camera.world_from_camera, point) : point);
    }
  }
  return points;
}

}  // namespace oriel::inline client
