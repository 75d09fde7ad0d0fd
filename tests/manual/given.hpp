// What the manual's C++ samples take for granted.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "client_cpp/oriel.hpp"

/// Ends a sample that would loop for ever.
struct Enough {};

struct Given {
  using Rows = std::vector<std::array<double, 3>>;

  struct Simulation {
    int steps = 0;

    bool step() { return ++steps <= 3; }
    double time() const { return steps * 0.01; }
    Rows positions() const { return {500, {0, 0, time()}}; }
    static std::vector<std::array<double, 4>> rotations() { return {500, {1, 0, 0, 0}}; }
  };

  Given() {
    for (const char* name : {"paint", "gold"}) scene.add_material(name);
  }

  static void show(const auto& /*pixels*/) { throw Enough{}; }

  /// It leaves the name `main` to a sample that connects by itself.
  oriel::Client scene = oriel::connect({.producer = "given"});
  oriel::Camera camera = oriel::Camera::look_at({4, -4, 3}, {0, 0, 0}, 45, {32, 24});
  oriel::Mesh mesh{Rows{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, std::vector<std::uint32_t>{0, 1, 2}};
  Simulation simulation;
  Rows points{{0, 0, 0}, {1, 0, 0}};
  Rows forces{{0, 0, 9}, {0, 0, 4}};
  /// For 64 copies of arm.urdf.
  Rows angles = Rows(64);
  std::vector<std::int32_t> worlds = std::vector<std::int32_t>(64);
};

template <class Sample>
int run_sample() {
  Sample sample;
  try {
    sample.run();
  } catch (const Enough&) {
    return 0;
  }
  if constexpr (std::derived_from<Sample, Given>) {
    sample.scene.commit();
    sample.scene.flush();
  }
  return 0;
}
