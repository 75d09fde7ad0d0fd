// The public calls, against a daemon that stays up.

#include <doctest/doctest.h>
#include <sys/wait.h>

#include <numeric>

#include "tests/client/daemon.hpp"

namespace oriel::test {
namespace {

using Names = std::set<std::string>;
using Row = std::array<double, 3>;

Mesh large_mesh() {
  std::vector<float> vertices(300'000);
  std::iota(vertices.begin(), vertices.end(), 0.0F);
  return {vertices, std::array{0, 1, 2}};
}

TEST_CASE("arrays come flat, in rows, braced, or as a member of structs") {
  const TemporaryDirectory state;
  const Client scene = local();
  const Node boxes = scene.add("boxes", Box({0.3, 0.3, 0.3}), {.color = {1, 0, 0}, .count = 2});
  const auto check_at = [&](double x) {
    const auto id = scene.capture(from_above(), {.channels = {Channel::id}}).id();
    CHECK(id[pixel_at(x, 1)] == boxes.ids()[0]);
    CHECK(id[pixel_at(x, -1)] == boxes.ids()[1]);
  };
  boxes.set_poses({.xyz = std::vector<float>{1, 1, 0, 1, -1, 0}, .wxyz = {1, 0, 0, 0}});
  check_at(1);
  boxes.set_poses({.xyz = std::vector<Row>{{-1, 1, 0}, {-1, -1, 0}}});
  check_at(-1);

  struct Body {
    int tag;
    Row position;
  };
  const std::array<Body, 2> bodies{{{7, {0, 1, 0}}, {8, {0, -1, 0}}}};
  boxes.set_poses({.xyz = {&bodies[0].position, NumberType::f64, 2, 3, sizeof(Body), 8}});
  check_at(0);

  CHECK_THROWS_WITH(
      boxes.set_poses({.xyz = std::vector<float>(7)}),
      "nodes[\"boxes\"].xyz: expected shape (2, 3), or one row for all, but got (7,)");
  check_at(0);
}

TEST_CASE("a node rides on the one instance of its parent that it names") {
  const TemporaryDirectory state;
  const Client scene = local();
  const Node carrier = scene.add("carrier", {}, {.count = 3});
  const Node ball = scene.add("ball", Sphere(0.3), {.parent = carrier, .parent_instance = 1});
  carrier.set_poses({.xyz = std::vector<Row>{{-1, 0, 0}, {1, 1, 0}, {0, -1, 0}}});
  const auto id = scene.capture(from_above(), {.channels = {Channel::id}}).id();
  CHECK(ball.ids() == std::vector{id[pixel_at(1, 1)]});
  CHECK(id[pixel_at(-1, 0)] == 0);
  CHECK(code_of([&] { scene.add("other", {}, {.parent = carrier, .parent_instance = 3}); }) ==
        ErrorCode::out_of_range);
}

TEST_CASE("a producer replaces its last run; guests and onlookers replace nothing") {
  const Daemon daemon;
  const auto run = [&](const std::string& name) {
    const Client scene = connect(daemon.address());
    scene.add(name, Sphere(0.3));
    scene.commit();
  };
  run("first");
  {
    const Client guest = connect({.address = daemon.address(), .producer = kGuest});
    const Node node = guest.add("guest", Sphere(0.3), {.xyz = {1, 0, 0}});
    CHECK(code_of([&] { node.ids(); }) == ErrorCode::forbidden);
    guest.commit();
  }
  const Client onlooker = connect();
  CHECK(visible(onlooker) == Names{"first", "guest"});
  run("second");
  run("second");
  CHECK(visible(onlooker) == Names{"second", "guest"});

  const Client viewer = connect(onlooker.view_address());
  CHECK(visible(viewer) == Names{"second", "guest"});
  CHECK(code_of([&] { viewer.set({{"preset", "fast"}}); }) == ErrorCode::forbidden);
  CHECK(visible(connect({.scene = "another"})).empty());
}

TEST_CASE("a second live producer of one name is refused") {
  const Daemon daemon;
  // The child waits for this process to claim the name. It forks first, while there is one thread.
  std::array<int, 2> go{};
  REQUIRE(pipe(go.data()) == 0);
  const pid_t child = fork();
  if (child == 0) {
    close(go[1]);
    char ignored = 0;
    const auto code = code_of([&] {
      if (read(go[0], &ignored, 1) != 0) return;
      const Client second = connect(daemon.address());
      second.add("second", Sphere(1));
      second.commit();
      second.close();
    });
    _exit(code == ErrorCode::name_in_use ? 0 : 1);
  }
  const Client first = connect(daemon.address());
  first.add("first", Sphere(1));
  CHECK(visible(first) == Names{"first"});
  close(go[0]);
  close(go[1]);
  int status = -1;
  waitpid(child, &status, 0);
  CHECK(status == 0);
  CHECK(visible(first) == Names{"first"});
}

TEST_CASE("a refused step is raised, shows in no capture, and can be mended") {
  const Daemon daemon;
  const Client other = connect({.producer = "other"});
  other.add("taken", Sphere(0.3), {.xyz = {1, 0, 0}});
  CHECK(visible(other) == Names{"taken"});

  const Client scene = connect();
  scene.add("mine", Sphere(0.3));
  const Node clash = scene.add("taken", Sphere(0.3));
  SUBCASE("by a capture behind it") {
    CHECK(code_of([&] { scene.capture(from_above()); }) == ErrorCode::name_in_use);
  }
  SUBCASE("by the next commit, if the capture is dropped") {
    scene.capture_async(from_above());
    scene.status();
    CHECK(code_of([&] { scene.commit(); }) == ErrorCode::name_in_use);
  }
  CHECK(code_of([&] { scene.capture(from_above()); }) == ErrorCode::name_in_use);
  CHECK(code_of([&] { scene.flush(); }) == ErrorCode::name_in_use);
  clash.remove();
  CHECK(visible(scene) == Names{"mine", "taken"});
  CHECK_NOTHROW(scene.close());
}

TEST_CASE("only resources that the daemon lacks are sent") {
  const Daemon daemon;
  const auto bytes_to_add = [](const Mesh& mesh) {
    const Client scene = connect();
    scene.add("one", mesh);
    scene.add("two", mesh);
    scene.commit();
    scene.flush();
    return scene.statistics().bytes_sent;
  };
  const std::uint64_t first = bytes_to_add(large_mesh());
  CHECK(first > 1'200'000);
  CHECK(first < 1'210'000);
  CHECK(bytes_to_add(large_mesh()) < 10'000);
}

TEST_CASE("a frozen daemon delays no commit: steps merge, and are counted") {
  const Daemon daemon;
  const Client scene = connect_patiently({.timeout = 0.2});
  const Node floor = scene.add("floor", Plane({9, 9}), {.count = 1000});
  std::vector<Row> xyz(1000, {50, 0, 0});
  daemon.freeze();
  for (int step = 1; step <= 5000; ++step) {
    xyz[0] = {0, 0, step / 1000.0};
    floor.set_poses({.xyz = xyz});
    scene.commit();
  }
  CHECK(code_of([&] { scene.flush(); }) == ErrorCode::timeout);
  daemon.thaw();
  CHECK(height_in(scene.capture(from_above(), kDepth)) == doctest::Approx(5));

  const Status status = connect().status();
  CHECK(status.steps_applied <= 5);
  CHECK(status.steps_applied + status.steps_merged == 5000);
  CHECK(scene.statistics().steps_merged == status.steps_merged);
}

TEST_CASE("a lossless commit waits for room, is interruptible, and loses nothing") {
  const Daemon daemon;
  struct Interrupt {};
  int slices_left = -1;
  const Client scene =
      connect_patiently({.lossless = true, .timeout = 1, .wait_hook = [&](const auto& slice) {
                           slice();
                           if (--slices_left == 0) throw Interrupt{};
                         }});
  const Node points = scene.add("points", Shape{}, {.count = 10'000});
  const std::vector<Row> xyz(10'000);
  std::uint64_t steps = 0;
  daemon.freeze();
  CHECK(code_of([&] {
          while (steps < 10'000) {
            points.set_poses({.xyz = xyz});
            steps = scene.commit();
          }
        }) == ErrorCode::timeout);
  slices_left = 2;
  CHECK_THROWS_AS(scene.commit(), Interrupt);
  daemon.thaw();
  CHECK(scene.commit() == steps + 1);
  scene.close();
  CHECK(connect().status().steps_applied == steps + 1);
}

TEST_CASE("connecting fails at once, with the cause") {
  Daemon daemon;
  CHECK(code_of([&] { connect(daemon.address() + "0"); }) == ErrorCode::unauthorized);
  CHECK(code_of([&] { connect({.producer = "a\nb"}); }) == ErrorCode::invalid_argument);
  daemon.kill();
  CHECK(code_of([&] { connect(daemon.address()); }) == ErrorCode::disconnected);
  CHECK(code_of([&] { connect(); }) == ErrorCode::disconnected);
}

}  // namespace
}  // namespace oriel::test
