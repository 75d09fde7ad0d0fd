#include "client_cpp/recording.hpp"

#include <doctest/doctest.h>

#include "tests/server/temporary_directory.hpp"

TEST_CASE("a scene is recorded to a file, and any step of it is captured") {
  const oriel::test::TemporaryDirectory folder;
  const std::filesystem::path path = folder.path() / "run.oriel";
  const oriel::Client scene = oriel::record(path);
  const oriel::Node ball = scene.add("ball", oriel::Sphere(1));
  for (const double height : {0.0, 1.0, 2.0}) {
    ball.set_poses({.xyz = std::array{0.0, 0.0, height}});
    scene.commit({.time = height / 2});
  }
  scene.close();

  const oriel::Recording recording = oriel::open(path, {.executable = ORIEL_EXECUTABLE});
  CHECK(recording.all().steps() == 3);
  CHECK(recording.seek(0.7).step == 2);
  const auto camera = oriel::Camera::orthographic({0, 0, 10}, {0, 0, 0}, 1, {1, 1});
  const oriel::CaptureOptions depth{.channels = {oriel::Channel::depth}};
  CHECK(recording.capture(camera, depth).depth()[0] == doctest::Approx(8));
  CHECK(recording.seek({.step = 3}).time == 1);
  CHECK(recording.capture(camera, depth).depth()[0] == doctest::Approx(7));
  CHECK(!recording.next());
}
