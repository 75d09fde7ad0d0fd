// Distorted cameras against OpenCV's forward formulas.
#include "tests/renderer/support.hpp"

namespace oriel::test {
namespace {

glm::dvec2 project(const Camera& camera, const glm::dvec3& direction) {
  const auto& k = camera.distortion;
  glm::dvec2 p;
  if (camera.projection == Projection::fisheye) {
    const double angle = std::atan2(std::hypot(direction.x, direction.y), direction.z);
    const double s = angle * angle;
    p = glm::normalize(glm::dvec2(direction)) * angle *
        (1 + s * (k[0] + s * (k[1] + s * (k[2] + s * k[3]))));
  } else {
    const double x = direction.x / direction.z;
    const double y = direction.y / direction.z;
    const double s = x * x + y * y;
    const double radial =
        (1 + s * (k[0] + s * (k[1] + s * k[4]))) / (1 + s * (k[5] + s * (k[6] + s * k[7])));
    p = {x * radial + 2 * k[2] * x * y + k[3] * (s + 2 * x * x),
         y * radial + k[2] * (s + 2 * y * y) + 2 * k[3] * x * y};
  }
  return {camera.K[0] * p.x + camera.K[1] * p.y + camera.K[2], camera.K[4] * p.y + camera.K[5]};
}

/// At the origin, with the world's axes.
Camera lens_camera(Projection projection, const std::array<double, 8>& distortion) {
  const double focal = projection == Projection::fisheye ? 45 : 110;
  return {.projection = projection,
          .width = 160,
          .height = 120,
          .K = {focal, 0.5, 76.3, 0, focal * 1.05, 62.2, 0, 0, 1},
          .distortion = distortion};
}

}  // namespace

TEST_CASE("a lens images each direction where OpenCV does, on shapes and on meshes") {
  for (const Camera& camera :
       {lens_camera(Projection::pinhole, {-0.2, 0.08, 0.003, -0.002, 0.01, 0.1, 0.02, 0.01}),
        lens_camera(Projection::fisheye, {0.03, -0.004, 0.001, 0})}) {
    CAPTURE(camera.projection);
    // From a sphere's centre, each normal points back along the pixel's ray.
    TestScene dome;
    dome.add(shape(ShapeKind::ellipsoid, glm::vec3(3)));
    const Picture rays = render(dome, camera);
    CHECK(rays.count([&](int x, int y) {
      const glm::dvec3 direction = -rays.normal(x, y);
      return !(glm::distance(project(camera, direction), glm::dvec2(x, y)) < 0.02) ||
             std::abs(rays.depth(x, y) - 3 * direction.z) > 3e-4;
    }) == 0);

    // A wall of large triangles and one of small ones, which both pass beside the camera.
    for (const int cells : {1, 60}) {
      TestScene room;
      const glm::quat lean = glm::angleAxis(1.1F, glm::normalize(glm::vec3(1, 0.5, 0)));
      const glm::dvec3 normal = lean * glm::vec3(0, 0, 1);
      room.add(mesh_node(grid(4, cells), normal, lean));
      const Picture picture = render(room, camera);
      CHECK(picture.count([&](int x, int y) { return picture.id(x, y) == 1; }) > 5000);
      CHECK(picture.count([&](int x, int y) {
        const glm::dvec3 direction = -rays.normal(x, y);
        const double range = 1 / glm::dot(direction, normal);
        return range > 0 && range < 4 && std::abs(picture.depth(x, y) - range * direction.z) > 2e-3;
      }) == 0);
    }
  }
}

TEST_CASE("pixels beyond the fold of a lens are empty") {
  // r - r^3 / 2 peaks at 0.544, which is 60 pixels out.
  const Camera camera = lens_camera(Projection::pinhole, {-0.5});
  TestScene dome;
  dome.add(shape(ShapeKind::ellipsoid, glm::vec3(3)));
  const Picture picture = render(dome, camera);
  CHECK(picture.id(135, 62) == 1);
  CHECK(picture.id(138, 62) == 0);
  CHECK(picture.color(138, 62) == glm::ivec3(0));
}

}  // namespace oriel::test
