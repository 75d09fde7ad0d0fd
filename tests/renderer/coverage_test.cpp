// Blending, masks and anti-aliasing: how much of each surface a pixel shows.
#include "tests/renderer/support.hpp"

namespace oriel::test {
namespace {

/// Every surface shows just its base colour, on black.
TestScene flat_scene() {
  TestScene scene;
  darken(scene);
  scene.settings.environment = {.sky_color = glm::vec3(1), .ground_color = glm::vec3(1)};
  scene.settings.background = {.mode = BackgroundMode::color, .color = glm::vec3(0)};
  scene.add_material({.ior = 1});
  return scene;
}

constexpr Slot kFlat = 0;

}  // namespace

TEST_CASE("blended surfaces composite by depth, whatever their order within a node") {
  TestScene scene = flat_scene();
  with_each_rasterizer(scene);
  scene.add(made_of(colored(shape(ShapeKind::plane, {1, 1, 0}), {1, 1, 1, 1}), kFlat));
  for (SceneNode panes : {mesh_node(grid(1, 4)), shape(ShapeKind::box, {1, 1, 0.1})}) {
    panes.count = 4;
    panes.instances = {
        .xyz = floats({0, 0, 2, 0, 0, 3, 0, 0, -1, 0, 0, 1}),
        .colors = floats({0, 1, 0, 0.5, 1, 0, 0, 0.25, 0, 0, 0, 0.9, 0, 0, 1, 0.75})};
    TestScene own = scene;
    own.add(made_of(panes, kFlat));
    // Pixel centres lie on the mesh's inner edges, where a surface must not count twice.
    const Picture picture = render(own, overhead(1.125, {9, 9}));
    const glm::vec3 expected = glm::vec3(0.25, 0.75 * 0.5, 0.375 * 0.75) + 0.375F * 0.25F;
    CHECK(picture.count(
              [&](int x, int y) { return largest(picture.linear(x, y) - expected) > 1e-3F; }) == 0);
    // The nearest surface with an alpha of one half or more.
    CHECK(picture.id(4, 4) == 2);
  }
}

TEST_CASE("a blended solid is one layer, or two with both sides, and the lists grow as needed") {
  TestScene scene = flat_scene();
  with_each_rasterizer(scene);
  const Slot ball =
      scene.add(made_of(colored(shape(ShapeKind::ellipsoid, glm::vec3(1)), {1, 1, 1, 0.5}), kFlat));
  const auto wrong = [&](float expected) {
    const Picture picture = render(scene, overhead(1, {512, 512}), {Channel::linear});
    return picture.count(
        [&](int x, int y) { return std::abs(picture.linear(x, y).x - expected) > 1e-3F; });
  };
  CHECK(wrong(0.5) == 0);
  scene.edit(ball, [&](SceneNode& node) {
    node.material = scene.add_material({.ior = 1, .sides = Sides::both});
  });
  CHECK(wrong(0.75) == 0);
  scene.edit(ball, [&](SceneNode& node) {
    node.material = scene.add_material({.ior = 1, .alpha_mode = AlphaMode::opaque});
  });
  CHECK(wrong(1) == 0);
}

TEST_CASE("a transparent background gives straight alpha") {
  TestScene scene = flat_scene();
  scene.settings.background.mode = BackgroundMode::transparent;
  scene.add(
      made_of(colored(shape(ShapeKind::plane, {1, 1, 0}, {1, 0, 0}), {0.18, 0, 1, 0.4}), kFlat));
  const Picture picture = render(scene, overhead(1, {2, 2}));
  CHECK(picture.at<glm::u8vec4>(Channel::color, 0, 0) == glm::u8vec4(0));
  CHECK(picture.at<glm::u8vec4>(Channel::color, 1, 0) == glm::u8vec4(118, 0, 255, 102));
}

TEST_CASE("a mask cuts holes in colour, ids and depth alike") {
  TestScene scene = flat_scene();
  with_each_rasterizer(scene);
  const Slot mask = scene.add_material(
      {.ior = 1,
       .alpha_mode = AlphaMode::mask,
       .base_color_texture = {.image = checkers(4, 4, 1, 100), .filter = TextureFilter::nearest}});
  for (const SceneNode& square : {shape(ShapeKind::plane, {1, 1, 0}), mesh_node(grid(1, 3))}) {
    TestScene own = scene;
    own.add(made_of(square, mask));
    const Picture picture = render(own, overhead(2, {32, 32}));
    CHECK(picture.count([&](int x, int y) {
      const int solid = (x / 8 + y / 8) % 2;
      return picture.color(x, y).r != 255 * solid ||
             picture.id(x, y) != static_cast<unsigned>(solid) ||
             (picture.depth(x, y) > 0) != (solid == 1);
    }) == 0);
  }
}

TEST_CASE("vertex colours are interpolated") {
  TestScene scene = flat_scene();
  with_each_rasterizer(scene);
  MeshData mesh = grid(1, 1);
  mesh.colors = floats({0, 0, 1, 1, 1, 0, 1, 1, 0, 1, 1, 1, 1, 1, 1, 1});
  scene.add(made_of(mesh_node(mesh), kFlat));
  const Picture picture = render(scene, overhead(2, {10, 10}));
  CHECK(largest(picture.linear(2, 7) - glm::vec3(0.25, 0.75, 1)) < 1e-3F);
}

TEST_CASE("with n samples, an edge is covered in steps of 1/n, and ids stay at the centre") {
  TestScene scene = flat_scene();
  with_each_rasterizer(scene);
  // The edge crosses column 8 from one side to the other as it runs down 64 rows.
  const glm::quat lean = glm::angleAxis(std::atan(1.0F / 64), glm::vec3(0, 0, 1));
  scene.add(made_of(
      shape(ShapeKind::plane, {50, 100, 0}, glm::dvec3(lean * glm::vec3(-50, 0, 0)), lean), kFlat));
  for (const int samples : {1, 3, 4, 8}) {
    scene.settings.msaa.samples = samples;
    const Picture picture = render(scene, overhead(64, {17, 64}));
    CAPTURE(samples);
    for (int y = 0; y < 64; ++y) {
      const double covered = (y + 0.5) / 64;
      CHECK(std::abs(picture.linear(8, y).x - covered) <= 0.5 / samples + 0.01);
      CHECK(picture.id(8, y) == (covered > 0.5 ? 1 : 0));
    }
  }
}

TEST_CASE("FXAA brings a slanted edge nearer to its true coverage, and leaves the rest alone") {
  TestScene scene = flat_scene();
  scene.settings.tone = {.curve = ToneCurve::none, .transfer = Transfer::gamma, .gamma = 1};
  const double slope = 0.11;
  const glm::quat lean = glm::angleAxis(static_cast<float>(std::atan(slope)), glm::vec3(0, 0, 1));
  scene.add(made_of(
      shape(ShapeKind::plane, {50, 100, 0}, glm::dvec3(lean * glm::vec3(-50, 0, 0)), lean), kFlat));
  const auto error = [&](bool enabled) {
    scene.settings.fxaa.enabled = enabled;
    const Picture picture = render(scene, overhead(64), {Channel::color});
    CHECK(picture.color(5, 30).r == 255);
    CHECK(picture.color(60, 30).r == 0);
    double sum = 0;
    for (int y = 0; y < 64; ++y) {
      for (int x = 0; x < 64; ++x) {
        const double covered = std::clamp(32 + (y - 31.5) * slope - x, 0.0, 1.0);
        sum += std::pow(picture.color(x, y).r / 255.0 - covered, 2);
      }
    }
    return sum;
  };
  CHECK(error(true) < error(false) / 3);
}

}  // namespace oriel::test
