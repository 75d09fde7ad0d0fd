// A user's program, built against an installed Oriel. With an argument it needs no daemon.
#include <cmath>
#include <cstdio>

#include "client_cpp/image_files/image_files.hpp"
#include "client_cpp/models/asset.hpp"
#include "client_cpp/oriel.hpp"
#include "client_cpp/recording.hpp"

int main(int argc, char** argv) {
  const oriel::Client scene = argc > 1 ? oriel::record(argv[1]) : oriel::local({.device = "cpu"});
  scene.add("ball", oriel::Sphere(1));
  try {
    scene.add("ball", oriel::Sphere(1));
    return 1;
  } catch (const oriel::Error& error) {
    std::puts(error.what());
  }
  scene.commit();
  if (argc > 1) return 0;

  const auto camera = oriel::Camera::look_at({0, -3, 0}, {0, 0, 0}, 45, {9, 9});
  const float metres = scene.capture(camera, {.channels = {oriel::Channel::depth}}).depth()[40];
  std::printf("the ball is %g m away\n", metres);
  return std::abs(metres - 2) < 1e-3F ? 0 : 1;
}
