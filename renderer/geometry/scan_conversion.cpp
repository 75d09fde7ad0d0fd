#include "renderer/geometry/scan_conversion.hpp"

namespace oriel::scan {

Volume::Polygon Volume::clipped(const std::array<glm::vec4, 3>& triangle) const {
  // From the near plane, and from the four sides. Negative outside.
  const auto distance = [&](const glm::dvec4& p, int plane) {
    if (plane == 4) return p.w - near;
    return kReach * p.z + (plane % 2 == 0 ? p[plane / 2] : -p[plane / 2]);
  };
  std::array<glm::dvec4, std::tuple_size_v<decltype(Polygon::corners)>> points{
      triangle[0], triangle[1], triangle[2]};
  int count = 3;
  for (int plane = 4; plane >= 0; --plane) {
    const auto before = points;
    const int sides = std::exchange(count, 0);
    for (int i = 0; i < sides; ++i) {
      glm::dvec4 p = before[i];
      glm::dvec4 q = before[(i + 1) % sides];
      const bool inside = distance(p, plane) >= 0;
      if (inside) points[count++] = p;
      if (inside == (distance(q, plane) >= 0)) continue;
      // From the inside, so that the neighbour across this edge cuts it at the very same point.
      if (!inside) std::swap(p, q);
      const double share = distance(p, plane) / (distance(p, plane) - distance(q, plane));
      points[count++] = p + share * (q - p);
    }
  }
  Polygon polygon{.count = count};
  for (int i = 0; i < count; ++i) {
    const glm::vec4 p = points[i];
    const Corners corner =
        snapped({Four{p.x}, Four{p.y}, Four{p.z}, Four{std::max(p.w, near)}}, 2 * kReach);
    // Only sizes beyond a float's precision leave a point far outside.
    if (corner.in_volume[0] == 0) return {};
    polygon.corners[i] = corner[0];
  }
  return polygon;
}

}  // namespace oriel::scan
