// What a live view shows while meshes, textures, an environment and shaders are being prepared.
#include <future>
#include <semaphore>

#include "protocol/style.hpp"
#include "renderer/workshop.hpp"
#include "tests/renderer/support.hpp"

namespace oriel::test {
namespace {

/// A renderer of its own, with a live view of a ball that has been drawn once.
struct Watched {
  Watched() {
    scene.settings.shadows.enabled = false;
    frame();
  }

  RenderJob job(std::uint64_t view = 1) const {
    return {.version = scene.version(),
            .cameras = {overhead(8, {32, 32})},
            .channels = {Channel::linear, Channel::id},
            .settings = scene.settings,
            .view = view};
  }

  struct Frame {
    bool provisional;
    Picture picture;
  };

  /// As a scheduler would draw it.
  Frame frame(std::uint64_t view = 1) {
    const RenderJob asked = job(view);
    while (!own.prepare(asked)) {
      ++waits;
      prepared.acquire();
    }
    own.submit(asked);
    const RenderResult result = own.collect();
    return {result.provisional, picture_of(asked.cameras[0], result.images[0])};
  }

  Picture settled() {
    Frame last = frame();
    for (; last.provisional; last = frame()) prepared.acquire();
    return last.picture;
  }

  void move_ball(float x) {
    scene.edit(ball, [&](SceneNode& node) { node.instances = {.xyz = floats({x, 0, 1})}; });
  }

  std::counting_semaphore<> prepared{0};
  Renderer own{{.on_prepared = [this] { prepared.release(); }}};
  TestScene scene;
  Slot ball = scene.add(shape(ShapeKind::ellipsoid, glm::vec3(0.6), {0, 0, 1}));
  int waits = 0;
};

template <class Test>
void while_watched(Test test) {
  std::async(std::launch::async, [&] {
    Watched watched;
    test(watched);
  }).get();
}

TexturePtr uniform_sky(float radiance) {
  constexpr std::uint32_t kHeight = 256;
  return make_texture({.width = 2 * kHeight,
                       .height = kHeight,
                       .radiance = floats(std::vector(6UL * kHeight * kHeight, radiance))});
}

}  // namespace

TEST_CASE("a view goes on through the load of a model, and ends up as a capture shows it") {
  while_watched([](Watched& w) {
    const Slot cloth = w.scene.add_material({.base_color_texture = {checkers(1024, 1024, 128)}});
    w.scene.add(made_of(mesh_node(grid(4, 200)), cloth));
    w.move_ball(2);
    const Watched::Frame first = w.frame();
    CHECK(first.provisional);
    CHECK(first.picture.id(24, 16) == 1);
    CHECK(first.picture.id(2, 2) == 0);

    const Picture last = w.settled();
    CHECK(w.waits == 0);
    CHECK(last.id(2, 2) == 2);
    const Watched::Frame capture = w.frame(0);
    CHECK_FALSE(capture.provisional);
    CHECK(capture.picture == last);
  });
}

TEST_CASE("a capture beside a view waits for all of a load") {
  while_watched([](Watched& w) {
    w.scene.add(mesh_node(grid(4, 200)));
    const Watched::Frame capture = w.frame(0);
    CHECK(w.waits > 0);
    CHECK_FALSE(capture.provisional);
    CHECK(capture.picture.id(2, 2) == 2);
  });
}

TEST_CASE("a mesh that is replaced at every step is never left out") {
  while_watched([](Watched& w) {
    Slot surface = w.scene.add(mesh_node(grid(4, 150)));
    w.settled();
    for (std::uint32_t id = 3; id < 6; ++id) {
      w.scene.remove(surface);
      surface = w.scene.add(mesh_node(grid(4, 150 + static_cast<int>(id))));
      CHECK(w.frame().picture.id(2, 2) == id);
    }
  });
}

TEST_CASE("a mesh that is replaced before it was ever ready shows from the second on") {
  while_watched([](Watched& w) {
    w.scene.add(mesh_node(grid(1, 2)));  // for its shaders
    w.settled();
    const Slot first = w.scene.add(mesh_node(grid(4, 150)));
    w.frame();
    w.scene.remove(first);
    w.scene.add(mesh_node(grid(4, 151)));
    CHECK(w.frame().picture.id(2, 2) == 4);
  });
}

TEST_CASE("a view goes on while one large model takes another's place, but not the next") {
  while_watched([](Watched& w) {
    Slot model = w.scene.add(mesh_node(grid(4, 260)));
    w.settled();
    for (const int cells : {350, 351}) {
      w.scene.remove(model);
      model = w.scene.add(mesh_node(grid(4, cells)));
      CHECK(w.own.prepare(w.job()) == (cells == 350));
    }
  });
}

TEST_CASE("a large mesh stays in a view while it is prepared for its first new vertices") {
  while_watched([](Watched& w) {
    const Slot terrain = w.scene.add(mesh_node(grid(4, 350)));
    w.settled();
    w.scene.edit(terrain, [](SceneNode& node) { node.vertices = node.geometry.mesh->vertices; });
    const Watched::Frame first = w.frame();
    CHECK(first.provisional);
    CHECK(first.picture.id(2, 2) == 2);
  });
}

TEST_CASE("a small resource does not wait for large ones") {
  Workshop workshop(nullptr);
  for (int i = 0; i < 20; ++i) {
    workshop.start(kAwaitedBytes, [](const std::stop_token& stop) {
      while (!stop.stop_requested()) std::this_thread::sleep_for(std::chrono::milliseconds(5));
    });
  }
  const auto small = workshop.start(100, [](const std::stop_token&) {});
  CHECK(small.wait_for(std::chrono::seconds(60)) == std::future_status::ready);
}

TEST_CASE("a new seed needs no new shaders") {
  while_watched([](Watched& w) {
    w.scene.settings.film_grain.seed = 7;
    CHECK_FALSE(w.frame().provisional);
  });
}

TEST_CASE("a view keeps its light until a new environment is ready, unless that too is replaced") {
  while_watched([](Watched& w) {
    const glm::vec3 gradient = w.frame().picture.linear(0, 0);
    w.scene.settings.environment.image = uniform_sky(2);
    CHECK(w.frame().picture.linear(0, 0) == gradient);
    CHECK(w.settled().linear(0, 0).g == doctest::Approx(2).epsilon(0.01));

    w.scene.settings.environment.image = uniform_sky(3);
    CHECK(w.frame().provisional);
    w.scene.settings.environment.image = uniform_sky(4);
    CHECK(w.frame().picture.linear(0, 0).g == doctest::Approx(4).epsilon(0.01));
  });
}

TEST_CASE("a new body shows while its own environment is prepared") {
  while_watched([](Watched& w) {
    SceneNode floor = shape(ShapeKind::plane, glm::vec3(9), {0, 0, 0});
    auto style = std::make_shared<NodeStyle>();
    style->values.environment = uniform_sky(2);
    floor.style = std::move(style);
    w.scene.add(floor);
    const Watched::Frame first = w.frame();
    CHECK(first.provisional);
    CHECK(first.picture.id(2, 2) == 2);
    CHECK(w.settled().linear(2, 2).g > first.picture.linear(2, 2).g);
  });
}

TEST_CASE("a view follows the poses while the shaders of new settings are compiled") {
  while_watched([](Watched& w) {
    const glm::vec3 lit = w.frame().picture.linear(16, 16);
    w.scene.settings.sun.enabled = false;
    w.move_ball(2);
    const Watched::Frame first = w.frame();
    CHECK(first.provisional);
    CHECK(largest(first.picture.linear(24, 16) - lit) < 1e-3);
    CHECK(w.settled().linear(24, 16).r < lit.r - 0.1);
    CHECK(w.waits == 0);
  });
}

}  // namespace oriel::test
