// Scenes in which most bodies are hidden. The compute rasteriser draws them all the same.
#include <random>

#include "tests/renderer/support.hpp"

namespace oriel::test {
namespace {

/// Shapes of every kind about the origin, of which some are masked, blended or mere glyphs.
TestScene crowd(unsigned seed) {
  TestScene scene;
  std::mt19937 random(seed);
  const auto within = [&](float low, float high) {
    std::uniform_real_distribution each(low, high);
    return glm::vec3{each(random), each(random), each(random)};
  };
  const Slot masked = scene.add_material(
      {.alpha_mode = AlphaMode::mask, .base_color_texture = {.image = checkers(32, 32, 8, 0)}});
  for (int i = 0; i < 600; ++i) {
    const auto kind = static_cast<ShapeKind>(1 + i % 6);
    glm::vec3 size = within(0.1, 0.6);
    if (kind == ShapeKind::capsule) size = {size.x, size.x, size.x + size.z};
    if (kind == ShapeKind::plane) size.z = 0;
    const glm::vec3 place = within(-3, 3);
    SceneNode node = shape(kind, size, place, glm::quat(within(0, 6)));
    if (kind == ShapeKind::cylinder && i % 5 == 0) node.geometry.form = Form::lines;
    if (i % 7 == 0) node = made_of(node, masked);
    scene.add(colored(node, {within(0, 1), i % 11 == 0 ? 0.3 : 1}));
  }
  return scene;
}

}  // namespace

TEST_CASE("leaving out hidden shapes changes neither the surfaces nor their shadows") {
  Camera clipped = looking({0.3, -4.5, 1}, {0, 0, 0}, {203, 150});
  clipped.near = 2.5;
  for (unsigned seed = 0;
       const Camera& camera : {looking({5, 1, 2}, {0, 0, 0}, {203, 150}), clipped,
                               Camera::orthographic({3, -6, 7}, {0, 0, 0}, 4, {203, 150})}) {
    CAPTURE(seed);
    TestScene scene = crowd(seed++);
    scene.settings.geometry.rasterizer = RasterizerChoice::hardware;
    const Picture a = render(scene, camera);
    scene.settings.geometry.rasterizer = RasterizerChoice::compute;
    const Picture b = render(scene, camera);
    CHECK(a.count([&](int x, int y) { return a.id(x, y) != 0; }) > 0.8 * a.width * a.height);
    CHECK(a.count([&](int x, int y) { return a.id(x, y) != b.id(x, y); }) <= 2);
    CHECK(differing(a, b, 0.03F) <= 10);
  }
}

}  // namespace oriel::test
