// The daemon is killed under its clients.

#include <doctest/doctest.h>

#include <thread>

#include "tests/client/daemon.hpp"

namespace oriel::test {
namespace {

bool same_bytes(const Bytes& a, const Bytes& b) { return std::ranges::equal(a, b); }

TEST_CASE("an idle producer restores the same picture, ids included") {
  Daemon daemon;
  const Client scene = connect({.producer = "robot"});
  const TexturePtr texture = scene.add_texture(std::array{255, 0, 0, 0, 255, 0}, {2, 1});
  const MaterialHandle paint = scene.add_material("paint", {{"base_color_texture", texture}});
  scene.add("gone", Sphere(1), {.count = 5}).remove();
  const Node carrier = scene.add("carrier", Sphere(0.4), {.xyz = {1, 1, 0}});
  scene.add("sail",
            Mesh(std::array{0, 0, 0, -2, 0, 0, 0, -2, 0}, std::array{0, 1, 2},
                 {.uv = std::array{0, 0, 1, 0, 0, 1}}),
            {.material = paint, .parent = carrier});
  scene.add_light("lamp", "point", {{"position", {0, 0, 2}}});
  scene.set({{"tone.exposure", 0.5}});
  scene.commit({.time = 2.5});
  const CaptureOptions options{.channels = {Channel::color, Channel::id}};
  const Frame before = scene.capture(from_above(), options);
  const Client onlooker = connect();

  daemon.kill();
  daemon.start();
  while (visible(onlooker).empty()) std::this_thread::sleep_for(std::chrono::milliseconds(10));
  const Frame after = onlooker.capture(from_above(), options);
  CHECK(same_bytes(before.image(Channel::color), after.image(Channel::color)));
  CHECK(same_bytes(before.image(Channel::id), after.image(Channel::id)));
  CHECK(after.step == before.step);
  CHECK(after.time == 2.5);
  CHECK(scene.statistics().reconnects == 1);
}

TEST_CASE("captures, steps and views carry on across a restart") {
  Daemon daemon;
  const Client scene = connect();
  const Node floor = scene.add("floor", Plane({9, 9}));
  scene.commit();
  const View view = scene.view(from_above(), {.picture = kDepth});
  CHECK(height_in(*view.next()) == doctest::Approx(0));

  std::vector<Future> futures;
  const auto ask = [&](double height) {
    floor.set_poses({.xyz = {0, 0, height}});
    futures.push_back(scene.capture_async(from_above(), kDepth));
  };
  daemon.freeze();
  ask(1);
  ask(2);
  daemon.kill();
  ask(3);
  floor.set_poses({.xyz = {0, 0, 4}});
  const std::uint64_t last = scene.commit();
  daemon.start();

  for (int i = 0; i < 3; ++i) CHECK(height_in(futures[i].result()[0]) == doctest::Approx(i + 1));
  std::optional<Frame> frame;
  while ((frame = view.next(60)) && frame->step != last) continue;
  REQUIRE(frame);
  CHECK(height_in(*frame) == doctest::Approx(4));
}

TEST_CASE("a client that a newer one superseded does not come back") {
  Daemon daemon;
  const Client older = connect();
  older.add("older", Sphere(1));
  CHECK(visible(older) == std::set<std::string>{"older"});
  const Client newer = connect();
  newer.add("newer", Sphere(1));
  CHECK(visible(newer) == std::set<std::string>{"newer"});
  daemon.kill();
  daemon.start();
  CHECK(code_of([&] { older.flush(); }) == ErrorCode::forbidden);
  CHECK(visible(newer) == std::set<std::string>{"newer"});
}

TEST_CASE("with the daemon gone, waits end and closing says what was not sent") {
  Daemon daemon;
  const Client scene = connect_patiently({.lossless = true, .timeout = 0.5});
  scene.commit();
  while (scene.statistics().steps_pending > 0) std::this_thread::yield();
  daemon.kill();
  for (int step = 0; step < 3; ++step) scene.commit();
  CHECK(code_of([&] { scene.capture(from_above()); }) == ErrorCode::disconnected);
  CHECK_THROWS_WITH(scene.close(), doctest::Contains("3 steps (2 to 4) were not sent"));
  CHECK(code_of([&] { scene.commit(); }) == ErrorCode::disconnected);
}

}  // namespace
}  // namespace oriel::test
