// Shadows against the geometry of the sun's rays.
#include "tests/renderer/support.hpp"

namespace oriel::test {
namespace {

const glm::dvec3 kLight = glm::normalize(glm::dvec3(0.5, 0.3, -0.7));

TestScene sunny_scene() {
  TestScene scene;
  darken(scene);
  scene.settings.sun = {.direction = kLight};
  return scene;
}

/// The share of the sun that reaches each pixel, or -1 where it would get next to none anyway.
auto sunlight(TestScene scene, const Camera& camera) {
  const Picture shaded = render(scene, camera, {Channel::linear});
  scene.settings.shadows.enabled = false;
  return [shaded, lit = render(scene, camera, {Channel::linear})](int x, int y) {
    return lit.linear(x, y).x < 0.04F ? -1 : shaded.linear(x, y).x / lit.linear(x, y).x;
  };
}

/// The ground, which has id 1, is dark just where one of the balls hides the sun.
void check_ball_shadows(const TestScene& scene, const Camera& camera,
                        const std::vector<glm::dvec4>& balls) {
  const Picture picture = render(scene, camera, {Channel::depth, Channel::id});
  const auto share = sunlight(scene, camera);
  std::vector<int> dark(balls.size());
  CHECK(picture.count([&](int x, int y) {
    if (picture.id(x, y) != 1) return false;
    const Ray ray = ray_of(camera, x, y);
    const glm::dvec3 point = ray.origin + double{picture.depth(x, y)} * ray.direction;
    const double pixel =
        (camera.projection == Projection::pinhole ? picture.depth(x, y) : 1) / camera.K[0];
    for (std::size_t i = 0; i < balls.size(); ++i) {
      const double clearance =
          glm::length(glm::cross(glm::dvec3(balls[i]) - point, kLight)) - balls[i].w;
      if (std::abs(clearance) < 7 * pixel) return false;
      if (clearance > 0) continue;
      ++dark[i];
      return share(x, y) > 0.001F;
    }
    return share(x, y) < 0.999F;
  }) == 0);
  for (const int count : dark) CHECK(count > 10);
}

}  // namespace

TEST_CASE("a ball's shadow lies where it should, from a millimetre to a kilometre") {
  TestScene scene = sunny_scene();
  with_each_rasterizer(scene);
  for (const double size : {1e-3, 1.0, 1e3}) {
    for (const SceneNode& ground :
         {shape(ShapeKind::plane, glm::dvec3(20, 20, 0) * size), mesh_node(grid(20 * size, 3))}) {
      CAPTURE(size);
      TestScene own = scene;
      own.add(ground);
      own.add(shape(ShapeKind::ellipsoid, glm::vec3(size), {0, 0, 2 * size}));
      const std::vector balls{glm::dvec4(0, 0, 2, 1) * size};
      check_ball_shadows(own, looking(glm::dvec3(4, -5, 5) * size, {0, 0, 0}, {320, 240}), balls);
      check_ball_shadows(own, overhead(8 * size, {200, 200}), balls);
    }
  }
}

TEST_CASE("one picture has sharp shadows at the camera's feet and far away") {
  TestScene scene = sunny_scene();
  with_each_rasterizer(scene);
  scene.add(mesh_node(grid(2000, 8)));
  // The last is far out of sight, toward the sun.
  const std::vector balls{glm::dvec4(-0.2, 1, 0.15, 0.08), glm::dvec4(0, 12, 3, 2),
                          glm::dvec4(glm::dvec3(0.5, 2, 0) - 900.0 * kLight, 0.15)};
  for (const glm::dvec4& ball : balls)
    scene.add(shape(ShapeKind::ellipsoid, glm::vec3(ball.w), ball));
  check_ball_shadows(scene, looking({0, 0, 0.6}, {0, 3, 0}, {640, 480}, 60), balls);
}

TEST_CASE("a convex body does not shade itself, nor a floor under a low sun") {
  TestScene scene = sunny_scene();
  with_each_rasterizer(scene);
  const glm::quat turn = glm::angleAxis(0.8F, glm::normalize(glm::vec3(1, 2, 3)));
  const glm::quat steep = glm::quat(glm::vec3(0, 0, 1), glm::normalize(glm::vec3(0.75, 0.2, 0.75)));
  const Camera camera = looking({-1, -2, 4}, {0, 0, 0}, {300, 300});
  for (const SceneNode& body :
       {shape(ShapeKind::ellipsoid, {1, 1.2, 0.8}), shape(ShapeKind::box, glm::vec3(0.9), {}, turn),
        shape(ShapeKind::cylinder, glm::vec3(0.9), {}, turn), mesh_node(grid(3, 50), {}, steep)}) {
    TestScene own = scene;
    own.add(body);
    CAPTURE(body.geometry.kind);
    const auto share = sunlight(own, camera);
    const Picture picture = render(own, camera, {Channel::id});
    CHECK(picture.count([&](int x, int y) { return share(x, y) >= 0; }) > 5000);
    CHECK(picture.count([&](int x, int y) { return share(x, y) >= 0 && share(x, y) < 0.98F; }) ==
          0);
  }
}

TEST_CASE("a kilometre of mesh does not shade itself, seen from two centimetres") {
  TestScene scene = sunny_scene();
  with_each_rasterizer(scene);
  scene.add(mesh_node(grid(500, 1)));
  const auto share = sunlight(scene, looking({0.3, 0.19, 0.02}, {0.3, 0.2, 0}, {100, 100}, 6.5));
  CHECK(Picture{100, 100}.count([&](int x, int y) { return share(x, y) < 0.999F; }) == 0);
}

TEST_CASE("shadows stay put while the camera and other bodies move") {
  TestScene scene = sunny_scene();
  scene.add(shape(ShapeKind::plane, {20, 20, 0}));
  scene.add(shape(ShapeKind::cone, glm::vec3(1), {0, -1, 3}));
  const Slot rover = scene.add(shape(ShapeKind::box, glm::vec3(0.5), {9, 9, 1}));
  Camera camera = overhead(6.4);
  const Picture before = render(scene, camera);
  camera.world_from_camera[3] += 0.7;
  scene.edit(rover, [](SceneNode& node) { node.instances.xyz64 = Array<double>({-13.37, 11, 4}); });
  const Picture after = render(scene, camera);
  CHECK(before.count(
            [&](int x, int y) { return before.id(x, y) == 1 && before.linear(x, y).x == 0; }) > 50);
  CHECK(before.count([&](int x, int y) {
    return x >= 7 && largest(before.linear(x, y) - after.linear(x - 7, y)) > 2e-3F;
  }) == 0);
}

TEST_CASE("a shadow is tinted by alpha, and is not cast from another world or a hidden layer") {
  TestScene scene = sunny_scene();
  with_each_rasterizer(scene);
  scene.add(shape(ShapeKind::plane, {20, 20, 0}));
  const Slot roof = scene.add(shape(ShapeKind::box, {3, 3, 0.1}, -10.0 * kLight));
  Camera camera = looking({0, -1, 2}, {0, 0, 0}, {32, 32});
  const auto lit_by = [&](float expected) {
    const auto share = sunlight(scene, camera);
    return Picture{32, 32}.count(
               [&](int x, int y) { return std::abs(share(x, y) - expected) > 1e-3F; }) == 0;
  };
  CHECK(lit_by(0));
  scene.edit(roof, [](SceneNode& node) { node.instances.colors = rgba({1, 1, 1, 0.25}); });
  CHECK(lit_by(0.75));
  scene.edit(roof, [](SceneNode& node) {
    node.instances = {.xyz64 = node.instances.xyz64, .worlds = Array<std::int32_t>(std::vector{5})};
  });
  CHECK(lit_by(1));
  camera.world = 5;
  CHECK(lit_by(0));
  scene.edit(roof, [](SceneNode& node) { node.layer = "debug"; });
  scene.layers.names = {"debug"};
  CHECK(lit_by(1));
}

TEST_CASE("a plane shades what lies beneath it") {
  TestScene scene = sunny_scene();
  scene.add(shape(ShapeKind::plane, {3, 3, 0}, -3.0 * kLight));
  scene.add(shape(ShapeKind::box, glm::vec3(0.3)));
  const auto share = sunlight(scene, looking({8, 0, 2.5}, {0, 0, 0.3}, {9, 9}, 1));
  CHECK(share(4, 4) == 0);
}

TEST_CASE("more worlds than the shadow cache holds each get their own shadows") {
  TestScene scene = sunny_scene();
  with_each_rasterizer(scene);
  scene.add(shape(ShapeKind::plane, {20, 20, 0}));
  constexpr int kWorlds = 700;
  SceneNode roofs = shape(ShapeKind::box, {5, 5, 0.1});
  roofs.count = kWorlds;
  std::vector<std::int32_t> worlds;
  std::vector<float> xyz;
  std::vector<Camera> cameras(kWorlds, overhead(4, {64, 64}));
  for (int world = 0; world < kWorlds; ++world) {
    const glm::vec3 place = -100.0 * kLight + glm::dvec3(world % 3 == 0 ? 30 : 0, 0, 0);
    xyz.insert(xyz.end(), {place.x, place.y, place.z});
    worlds.push_back(world);
    cameras[world].world = world;
  }
  roofs.instances = {.xyz = floats(xyz), .worlds = Array(worlds)};
  scene.add(roofs);
  scene.settings.shadows.detail = 2;
  const std::vector<Picture> pictures = render_all(scene, cameras, {Channel::linear});
  int wrong = 0;
  for (int world = 0; world < kWorlds; ++world) {
    const Picture& picture = pictures[world];
    wrong += picture.count(
        [&](int x, int y) { return (picture.linear(x, y).x > 0) != (world % 3 == 0); });
  }
  CHECK(wrong == 0);
}

}  // namespace oriel::test
