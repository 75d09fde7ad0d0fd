// Nodes that come, go and change their counts, and nodes that one picture hides.
#include <future>
#include <map>
#include <random>
#include <utility>

#include "renderer/geometry/record_layout.hpp"
#include "tests/renderer/support.hpp"

namespace oriel::test {
namespace {

/// Boxes of one pixel each, from the start of a row of an `overhead(size)` picture on.
SceneNode pixels_from(int row, std::uint32_t count, int size) {
  SceneNode node = shape(ShapeKind::box, glm::vec3(0.4));
  std::vector<float> xyz;
  const float half = static_cast<float>(size - 1) / 2;
  for (int i = 0; i < static_cast<int>(count); ++i) {
    const glm::vec2 pixel(i % size, row + i / size);
    xyz.insert(xyz.end(), {pixel.x - half, half - pixel.y, 0});
  }
  node.count = count;
  node.instances = {.xyz = floats(xyz)};
  return node;
}

}  // namespace

TEST_CASE("records stay in the order of ids, apart, and in little more room than they need") {
  std::mt19937 random(3);
  RecordLayout layout;
  std::map<RecordLayout::Key, std::uint64_t> sizes;
  std::map<Slot, std::uint64_t> firsts;
  for (int step = 0; step < 2000; ++step) {
    const Slot slot = random() % 40;
    const RecordLayout::Key key{slot * 7 % 40, slot};
    const bool existed = sizes.erase(key) != 0;
    if (existed) layout.remove(key);
    if (random() % 3 != 0) layout.add(key, sizes[key] = 1 + random() % 3000, existed);
    for (const auto [placed, first] : layout.settle()) firsts[placed] = first;

    std::uint64_t end = 0;
    std::uint64_t used = 0;
    for (const auto& [each, size] : sizes) {
      REQUIRE(firsts[each.second] >= end);
      end = firsts[each.second] + size;
      used += size;
    }
    REQUIRE(layout.end() == end);
    REQUIRE(end <= 3 * used + 8192);
  }
}

TEST_CASE("a small node that keeps growing seldom moves a large one") {
  RecordLayout layout;
  layout.add({1, 0}, 1, false);
  layout.add({2, 1}, 1'000'000, false);
  layout.settle();
  int moves = 0;
  for (std::uint64_t count = 2; count < 100'000; count += 100) {
    layout.remove({1, 0});
    layout.add({1, 0}, count, true);
    moves += static_cast<int>(layout.settle().size()) - 1;
  }
  CHECK(moves == 1);
}

TEST_CASE("every instance shows under its id as counts change, in short runs and long ones") {
  TestScene scene;
  with_each_rasterizer(scene);
  // Three bands of 100 rows, which together exceed one list of the hardware rasteriser.
  constexpr int kSize = 300;
  constexpr std::uint32_t kRoom = 100 * kSize;
  for (int band = 0; band < 3; ++band) scene.add(pixels_from(100 * band, kRoom, kSize));
  const auto check = [&](Renderer& with) {
    for (const std::array<std::uint32_t, 3> counts :
         {std::array{kRoom, kRoom, kRoom}, {5U, 700U, 0U}, {900U, 3U, 4U}}) {
      for (Slot band = 0; band < 3; ++band) {
        scene.edit(band, [&](SceneNode& node) {
          node.count = counts[band];
          node.instances = pixels_from(100 * static_cast<int>(band), node.count, kSize).instances;
        });
      }
      const Picture picture =
          render_all(scene, {overhead(kSize, {kSize, kSize})}, {Channel::id}, with)[0];
      CHECK(picture.count([&](int x, int y) {
        const std::uint32_t index = y * kSize + x;
        return picture.id(x, y) != (index % kRoom < counts[y / 100] ? index + 1 : 0);
      }) == 0);
    }
  };
  check(renderer());
  // A GPU fetches records into a copy of its own, where llvmpipe reads them as they lie.
  std::async(std::launch::async, [&] {
    Renderer copying({.compute_passes = true});
    check(copying);
  }).get();
}

TEST_CASE("a few of many still instances show in view after view, and again once they have moved") {
  TestScene scene;
  scene.settings.geometry.rasterizer = RasterizerChoice::hardware;
  constexpr int kSize = 200;
  constexpr int kSeen = 20;
  constexpr int kMargin = (kSize - kSeen) / 2;
  const Slot slot = scene.add(pixels_from(0, kSize * kSize, kSize));
  for (const int row : {0, 37}) {
    scene.edit(slot, [&](SceneNode& node) {
      node.instances = pixels_from(row, node.count, kSize).instances;
    });
    const std::vector<Camera> cameras(10, overhead(kSeen, {kSeen, kSeen}));
    for (const Picture& picture : render_all(scene, cameras, {Channel::id})) {
      CHECK(picture.count([&](int x, int y) {
        return std::cmp_not_equal(picture.id(x, y), (y + kMargin - row) * kSize + x + kMargin + 1);
      }) == 0);
    }
  }
}

TEST_CASE("a hidden node takes its descendants and its shadow with it, for that picture alone") {
  TestScene scene;
  with_each_rasterizer(scene);
  scene.add(shape(ShapeKind::plane, {4, 4, 0}));
  SceneNode parent = shape(ShapeKind::box, glm::vec3(0.3), {0, 0, 1});
  parent.name = "parent";
  SceneNode child = shape(ShapeKind::ellipsoid, glm::vec3(0.3), {1, 0, 0});
  child.parent = scene.add(parent);
  const Slot child_slot = scene.add(child);
  scene.add(shape(ShapeKind::cone, glm::vec3(0.3), {-1, 0, 1}));

  const Picture whole = render(scene, overhead(6));
  scene.hidden = {"parent", "nobody"};
  const Picture hiding = render(scene, overhead(6));
  scene.hidden = {};
  CHECK(hiding != whole);
  CHECK(render(scene, overhead(6)) == whole);
  scene.remove(child_slot);
  scene.remove(child.parent);
  CHECK(render(scene, overhead(6)) == hiding);
}

}  // namespace oriel::test
