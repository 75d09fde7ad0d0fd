#include "server/streams/effort.hpp"

#include <algorithm>
#include <cmath>

namespace oriel::server {

Camera scaled(Camera camera, double scale) {
  if (scale == 1) return camera;
  const auto shrink = [&](std::uint32_t& side) {
    const double before = side;
    side = std::clamp(2 * static_cast<std::uint32_t>(std::lround(before * scale / 2)), 1U, side);
    return side / before;
  };
  const double x = shrink(camera.width);
  const double y = shrink(camera.height);
  auto& K = camera.K;
  // The picture's edge, not its first pixel's centre, stays where it is.
  K = {K[0] * x, K[1] * x, (K[2] + 0.5) * x - 0.5, 0, K[4] * y, (K[5] + 0.5) * y - 0.5, 0, 0, 1};
  return camera;
}

}  // namespace oriel::server
