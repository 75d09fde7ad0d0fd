// The outline of the selected instances.
#include <thread>

#include "protocol/style.hpp"
#include "protocol/texts.hpp"
#include "tests/renderer/support.hpp"

namespace oriel::test {
namespace {

constexpr glm::ivec3 kOrange{255, 160, 20};

std::vector<Picture> render_selected(TestScene scene, std::vector<Camera> cameras,
                                     std::vector<std::uint32_t> ids, Renderer& with = renderer()) {
  scene.selected = std::move(ids);
  return render_all(scene, std::move(cameras), kAllChannels, with);
}

/// From a pixel to the nearest that shows one of the ids, up to 5.
double distance_to(const Picture& picture, int x, int y, std::initializer_list<std::uint32_t> ids) {
  double nearest = 5;
  for (int v = std::max(y - 4, 0); v <= std::min(y + 4, picture.height - 1); ++v) {
    for (int u = std::max(x - 4, 0); u <= std::min(x + 4, picture.width - 1); ++u) {
      if (std::ranges::count(ids, picture.id(u, v)) != 0)
        nearest = std::min(nearest, std::hypot(u - x, v - y));
    }
  }
  return nearest;
}

/// A floor, and the ids 2 to 4 in a row.
TestScene row_of_bodies(float alpha = 1) {
  TestScene scene;
  // So that the colour's edges are the ids'.
  scene.settings.geometry.lod_error = 0;
  scene.add(shape(ShapeKind::plane, {4, 4, 0}));
  scene.add(colored(shape(ShapeKind::ellipsoid, glm::vec3(0.5), {-1, 0, 0.5}), {0, 0, 1, alpha}));
  scene.add(shape(ShapeKind::box, glm::vec3(0.4), {0, 0, 0.4}));
  scene.add(mesh_node(torus(0.4, 0.1, 12, 24), {1.1, 0, 0.2}));
  return scene;
}

void check_outline(const Picture& plain, const Picture& outlined) {
  const auto distance = [&](int x, int y) { return distance_to(plain, x, y, {2, 4}); };
  CHECK(plain.count([&](int x, int y) { return outlined.color(x, y) == kOrange; }) > 100);
  CHECK(plain.count([&](int x, int y) {
    const double d = distance(x, y);
    if (d == 0 || d >= 3) return outlined.color(x, y) != plain.color(x, y);
    return d <= 2 && outlined.color(x, y) != kOrange;
  }) == 0);
  for (std::size_t channel = 1; channel < kChannelCount; ++channel) {
    CHECK(outlined.bytes[channel] == plain.bytes[channel]);
  }
}

}  // namespace

TEST_CASE("an outline fills the two pixels around the selection, and changes nothing else") {
  TestScene scene = row_of_bodies();
  std::vector<Camera> cameras{looking({2, -3, 2}, {0, 0, 0.3}), looking({-2, -2, 1}, {0, 0, 0.3})};
  SUBCASE("opaque") {}
  SUBCASE("blended") { scene = row_of_bodies(0.8F); }
  SUBCASE("through a lens") { cameras[0].distortion[0] = -0.2; }
  const std::vector<Picture> plain = render_all(scene, cameras);
  const std::vector<Picture> outlined = render_selected(scene, cameras, {77, 4, 2, 4});
  for (std::size_t i = 0; i < cameras.size(); ++i) check_outline(plain[i], outlined[i]);
  CHECK(render_selected(scene, cameras, {77}) == plain);
}

TEST_CASE("annotations are the same from a compute and from a fragment shader") {
  TestScene scene = row_of_bodies();
  scene.selected = {2, 4};
  scene.edit(2, [](SceneNode& box) {
    box.style = std::make_shared<NodeStyle>(
        NodeStyle{.values = {.wireframe = Wireframe::over, .exact_color = true}});
  });
  scene.add({.annotation = Annotation::grid});
  scene.add({.annotation = Annotation::labels, .texts = pack_texts(std::vector<std::string>{"O"})});
  const std::vector cameras{looking({2, -3, 2}, {0, 0, 0.3}), looking({-2, -2, 1}, {0, 0, 0.3})};
  std::array<std::vector<Picture>, 2> pictures;
  for (const bool compute : {false, true}) {
    // A renderer keeps the thread that made it.
    std::jthread([&] {
      Renderer own({.compute_passes = compute});
      pictures[compute ? 1 : 0] = render_all(scene, cameras, kAllChannels, own);
    }).join();
  }
  for (std::size_t i = 0; i < cameras.size(); ++i) {
    const Picture& a = pictures[0][i];
    const Picture& b = pictures[1][i];
    CHECK(b.count([&](int x, int y) { return b.color(x, y) == kOrange; }) > 100);
    CHECK(a.count([&](int x, int y) { return largest(a.color(x, y) - b.color(x, y)) > 1; }) == 0);
  }
}

}  // namespace oriel::test
