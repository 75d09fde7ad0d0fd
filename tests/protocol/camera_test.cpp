#include <cmath>

#include "protocol/scene_queries.hpp"
#include "tests/protocol/support.hpp"

using namespace oriel;
using namespace oriel::test;
using doctest::Approx;

namespace {

/// u, v and depth, by the textbook's formula.
Point project(const Camera& camera, const Point& world) {
  const auto& m = camera.world_from_camera;
  Point p{};
  for (int axis = 0; axis < 3; ++axis) {
    for (int k = 0; k < 3; ++k) p[axis] += m[4 * k + axis] * (world[k] - m[4 * k + 3]);
  }
  const double w = camera.projection == Projection::orthographic ? 1 : p[2];
  return {camera.K[0] * p[0] / w + camera.K[2], camera.K[4] * p[1] / w + camera.K[5], p[2]};
}

void check_near(const Point& got, const Point& expected) {
  for (int i = 0; i < 3; ++i) CHECK(got[i] == Approx(expected[i]));
}

Point position_of(const Camera& camera) {
  const auto& m = camera.world_from_camera;
  return {m[3], m[7], m[11]};
}

}  // namespace

TEST_CASE("look_at centres its target, with up at the top and the field of view to the edges") {
  const Camera camera = Camera::look_at({0, -2, 0}, {0, 0, 0}, 90, {200, 100});
  check_near(project(camera, {0, 0, 0}), {99.5, 49.5, 2});
  check_near(project(camera, {0, 0, 2}), {99.5, -0.5, 2});
  check_near(project(camera, {4, 0, 0}), {199.5, 49.5, 2});
}

TEST_CASE("looking straight down is a map: x to the right and y to the top") {
  const Camera camera = Camera::orthographic({0, 0, 5}, {0, 0, 0}, 10, {100, 100});
  check_near(project(camera, {1, 2, 0}), {59.5, 29.5, 5});
  CHECK_NOTHROW(Camera::look_at({0, 0, -5}, {0, 0, 0}));
  CHECK_NOTHROW(Camera::look_at({0, 5, 0}, {0, 0, 0}, 45, {1, 16384}, {0, 1, 0}));
}

TEST_CASE("a bad camera is refused by the field at fault, also from the wire") {
  const auto with = [](const std::function<void(Camera&)>& change) {
    Camera camera = Camera::look_at({1, 2, 3}, {0, 0, 0});
    change(camera);
    return refused([&] { through_wire(Capture{{.cameras = {camera}}}); });
  };
  const std::string pose = "invalid_argument camera.world_from_camera";
  CHECK(with([](Camera&) {}) == "no error");
  CHECK(with([](Camera& c) { c.near = 0; }) == "out_of_range camera.near");
  CHECK(with([](Camera& c) { c.far = kNan; }) == "out_of_range camera.far");
  CHECK(with([](Camera& c) { c.width = 0; }) == "invalid_argument camera.size");
  CHECK(with([](Camera& c) { c.height = 16385; }) == "limit_exceeded camera.size");
  CHECK(with([](Camera& c) { c.K[0] = -1; }) == "invalid_argument camera.K");
  CHECK(with([](Camera& c) { std::swap(c.K[2], c.K[6]); }) == "invalid_argument camera.K");
  CHECK(with([](Camera& c) { c.distortion[1] = kNan; }) == "invalid_argument camera.distortion");
  CHECK(with([](Camera& c) { c.projection = Projection{7}; }) ==
        "invalid_argument camera.projection");
  CHECK(with([](Camera& c) { c.world_from_camera[0] *= 2; }) == pose);
  CHECK(with([](Camera& c) {
          for (const int i : {2, 6, 10}) c.world_from_camera[i] *= -1;
        }) == pose);
  CHECK(refused([] { Camera::look_at({1, 1, 1}, {1, 1, 1}); }) == "invalid_argument camera.target");
  CHECK(refused([] { Camera::look_at({1, 1, 1}, {}, 180); }) == "out_of_range camera.fov");

  const Camera huge = Camera::look_at({1, 2, 3}, {}, 45, {16384, 16384});
  CHECK(refused([&] { through_wire(Capture{{.cameras = {huge, Camera()}}}); }) ==
        "invalid_argument cameras[1].size");
  CHECK(refused([&] { through_wire(Capture{{.cameras = std::vector(13, huge)}}); }) ==
        "limit_exceeded cameras");
}

TEST_CASE("the factories take OpenCV's coefficients") {
  const std::array<double, 9> k{500, 0, 320, 0, 510, 200, 0, 0, 1};
  const auto pose = Camera().world_from_camera;
  const std::vector<double> five{0.1, 0.2, 0.3, 0.4, 0.5};
  CHECK(Camera::from_intrinsics(k, {640, 480}, pose, five).distortion ==
        std::array<double, 8>{0.1, 0.2, 0.3, 0.4, 0.5});
  CHECK(Camera::fisheye(k, {640, 480}, pose).projection == Projection::fisheye);
  CHECK(refused([&] { Camera::fisheye(k, {640, 480}, pose, five); }) ==
        "invalid_argument camera.distortion");
}

TEST_CASE_FIXTURE(Fixture, "an attached camera rides on the instance in its world") {
  AddNode base = box("base", 2);
  // The second is turned a quarter about Z. Both are twice the size.
  base.instances = {.xyz = array({10, 0, 0, 20, 0, 0}),
                    .xyzw = array({0, 0, 0, 1, 0, 0, 1, 1}),
                    .scales = array({2, 2, 2}),
                    .worlds = array<std::int32_t>({0, 1})};
  const SceneVersion& version = apply({base, box("head", 2, "base")});
  const auto resolved = [&](const char* parent, std::uint32_t world) {
    Camera camera = Camera::look_at({1, 0, 0}, {2, 0, 0}, 45, {101, 101});
    camera.parent = parent;
    camera.world = world;
    return resolve_cameras(version, {.cameras = {camera}}).at(0);
  };
  check_near(position_of(resolved("head", 0)), {12, 0, 0});
  check_near(position_of(resolved("head", 1)), {20, 2, 0});
  check_near(project(resolved("head", 1), {20, 7, 0}), {50, 50, 5});
  CHECK(resolved("head", 1).parent.empty());
  CHECK(refused([&] { resolved("head", 2); }) == "unknown_name camera.parent");
  CHECK(message_of([&] { resolved("haed", 0); }).ends_with(R"(did you mean "head"?)"));
}

TEST_CASE_FIXTURE(Fixture, "framing fills the picture with the content, and not with the ground") {
  double size = 1;
  double x = 0;
  SUBCASE("a metre") {}
  SUBCASE("a millimetre") { size = 1e-3; }
  SUBCASE("far from the origin") { x = 4e6; }
  const auto edge = static_cast<float>(size);
  AddNode part = box("part");
  part.instances = {.xyz64 = array<double>({x, 0, 0}), .scales = array({edge, edge, edge})};
  AddNode marker = box("marker");
  marker.layer = "debug";
  marker.instances.xyz = array({0, 500, 0});
  AddNode elsewhere = box("elsewhere");
  elsewhere.instances = {.xyz = array({0, 0, 500}), .worlds = array<std::int32_t>({1})};
  apply({part, marker, elsewhere,
         AddNode{.name = "floor", .geometry = {ShapeKind::plane, {50, 50, 0}}},
         AddNode{.name = "slab", .geometry = {ShapeKind::box, {20, 20, 0.5}}}});

  const Camera camera = resolve_cameras(*scene.version(), {.framing = {.size = {100, 200}}}).at(0);
  double widest = 0;
  for (int corner = 0; corner < 8; ++corner) {
    const auto side = [&](int bit) { return (corner & bit) != 0 ? size / 2 : -size / 2; };
    const auto [u, v, depth] = project(camera, {x + side(1), side(2), side(4)});
    CHECK((u > 0 && u < 99 && v > 0 && v < 199 && depth > camera.near));
    widest = std::max(widest, std::abs(u - 49.5));
  }
  CHECK(widest > 40);
}

TEST_CASE_FIXTURE(Fixture, "framing keeps the eye that it is given, and shows a lone floor") {
  CHECK_NOTHROW(frame_scene(*scene.version(), {}, {}));
  apply({AddNode{.name = "floor",
                 .geometry = {ShapeKind::plane, {50, 50, 0}},
                 .instances = {.xyz = array({7, 0, 0})}}});
  const Camera camera = frame_scene(*scene.version(), {.eye = Point{7, 0, 9}}, {});
  check_near(project(camera, {7, 0, 0}), {639.5, 359.5, 9});
}
