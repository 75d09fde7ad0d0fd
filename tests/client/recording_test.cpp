#include <doctest/doctest.h>

#include "client_cpp/oriel.hpp"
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
  CHECK(recording.size() == 3);
  CHECK(recording.first().step == 1);
  CHECK(recording.last().time == 1);
  CHECK(recording.seek(0.7).step == 2);
  const auto camera = oriel::Camera::orthographic({0, 0, 10}, {0, 0, 0}, 1, {1, 1});
  const oriel::CaptureOptions depth{.channels = {oriel::Channel::depth}};
  CHECK(recording.capture(camera, depth).depth()[0] == doctest::Approx(8));
  CHECK(recording.seek({.step = 3}).time == 1);
  CHECK(recording.capture(camera, depth).depth()[0] == doctest::Approx(7));
  CHECK(!recording.next());
  CHECK(recording.index() == 2);

  const oriel::Frame frame =
      recording.capture_async(camera, {.channels = {oriel::Channel::id}}).result().at(0);
  CHECK(recording.names(frame.id()).at(frame.id()[0]) == oriel::NamedInstance{"ball", 0});
  CHECK(frame.world_from_camera()[11] == 10);
  const std::filesystem::path image = folder.path() / "id.npy";
  CHECK(frame.save(image) == std::vector{image});
  CHECK(std::filesystem::file_size(image) == 128 + 4);
}
