// Streams a Bullet simulation to the daemon at ORIEL_ADDRESS, or else to the user's own.
#include <chrono>
#include <csignal>
#include <cstdio>
#include <thread>

#include "client_cpp/oriel.hpp"
#include "examples/fountain/console.hpp"
#include "examples/fountain/fountain.hpp"

namespace demo {
namespace {

using Color = std::array<float, 3>;

/// Linear reflectances, one for each jet.
constexpr std::array<Color, Fountain::kJets> kPalette{{{0.72F, 0.09F, 0.06F},
                                                       {0.86F, 0.28F, 0.06F},
                                                       {0.88F, 0.56F, 0.10F},
                                                       {0.34F, 0.50F, 0.16F},
                                                       {0.03F, 0.40F, 0.34F},
                                                       {0.04F, 0.24F, 0.56F},
                                                       {0.20F, 0.12F, 0.48F},
                                                       {0.62F, 0.12F, 0.28F}}};

volatile std::sig_atomic_t stopping = 0;

/// Two by two paving stones with darker joints, as sRGB greys.
oriel::TexturePtr paving(const oriel::Client& scene) {
  constexpr std::uint32_t kStone = 128;
  constexpr std::uint32_t kSide = 2 * kStone;
  std::vector<std::uint8_t> greys;
  for (std::uint32_t y = 0; y < kSide; ++y) {
    for (std::uint32_t x = 0; x < kSide; ++x) {
      const bool joint = x % kStone < 2 || y % kStone < 2;
      greys.push_back(joint ? 185 : x / kStone == y / kStone ? 240 : 228);
    }
  }
  return scene.add_texture(greys, {kSide, kSide});
}

void add_materials(const oriel::Client& scene) {
  scene.add_material("paving", {{"base_color", {0.27, 0.28, 0.30}},
                                {"base_color_texture", paving(scene)},
                                {"base_color_texture.scale", {200, 200}},
                                {"roughness", 0.8}});
  scene.add_material("stone", {{"base_color", {0.76, 0.70, 0.60}}, {"roughness", 0.7}});
  scene.add_material("brass",
                     {{"base_color", {1.0, 0.74, 0.34}}, {"metallic", 1}, {"roughness", 0.35}});
  // These three are white, and take each body's own colour.
  scene.add_material("glaze", {{"roughness", 0.22}});
  scene.add_material("paint", {{"roughness", 0.55}});
  scene.add_material("metal", {{"metallic", 1}, {"roughness", 0.25}});
}

oriel::Shape shape_of(const Solid& solid) {
  const btVector3 size = 2 * solid.half;
  switch (solid.form) {
    case Form::sphere:
      return oriel::Sphere(size.x() / 2);
    case Form::capsule:
      return oriel::Capsule(size.x() / 2, size.z() - size.x());
    case Form::cylinder:
      return oriel::Cylinder(size.x() / 2, size.z());
    case Form::box:
      break;
  }
  return oriel::Box({size.x(), size.y(), size.z()});
}

void add_scenery(const oriel::Client& scene, const Fountain& fountain) {
  scene.add("floor", oriel::Plane({400, 400}), {.material = "paving"});
  scene.add("fountain", oriel::Shape{});
  int number = 0;
  for (const Fixture& fixture : fountain.fixtures()) {
    const btVector3& at = fixture.pose.getOrigin();
    const btQuaternion turn = fixture.pose.getRotation();
    scene.add("fountain/part_" + std::to_string(number++), shape_of(fixture.solid),
              {.material = fixture.material,
               .xyz = {at.x(), at.y(), at.z()},
               .xyzw = {turn.x(), turn.y(), turn.z(), turn.w()},
               .parent = "fountain"});
  }
}

/// One node for each batch, with an instance for each body.
std::vector<oriel::Node> add_bodies(const oriel::Client& scene, const Fountain& fountain) {
  std::vector<oriel::Node> nodes;
  for (const Batch& batch : fountain.batches()) {
    std::vector<Color> colors;
    for (const int jet : batch.jet) colors.push_back(kPalette.at(jet));
    nodes.push_back(scene.add("bodies_" + std::to_string(nodes.size()), shape_of(batch.solid),
                              {.material = batch.material, .color = colors}));
  }
  return nodes;
}

void publish(Fountain& fountain, const std::vector<oriel::Node>& nodes) {
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const Batch& batch = fountain.batches()[i];
    nodes[i].set_poses({.xyz = batch.xyz, .xyzw = batch.xyzw, .teleport = batch.recycled});
  }
  fountain.forget_recycled();
}

void run() {
  const oriel::Client scene = oriel::connect();
  Fountain fountain;
  add_materials(scene);
  add_scenery(scene, fountain);
  const std::vector<oriel::Node> nodes = add_bodies(scene, fountain);
  Console console(scene, nodes);
  publish(fountain, nodes);
  scene.commit({.time = 0});
  scene.flush();
  std::puts("The fountain is running; Ctrl-C stops it.");
  std::fflush(stdout);

  using Clock = std::chrono::steady_clock;
  const auto period = std::chrono::duration_cast<Clock::duration>(
      std::chrono::duration<double>(Fountain::kTimeStep));
  // With nobody watching, this keeps the scene fresh enough for captures and snapshots.
  constexpr int kMostUnsentSteps = 15;
  int unsent = 0;
  double time = 0;
  for (Clock::time_point due = Clock::now(); stopping == 0;) {
    const bool steps = scene.should_step();
    if (steps) {
      fountain.step(console.steer(fountain));
      time += Fountain::kTimeStep;
      console.log(fountain, time);
      ++unsent;
    }
    const bool send = unsent > 0 && (scene.wants_update() || !steps || unsent >= kMostUnsentSteps);
    if (send || console.is_outdated()) {
      publish(fountain, nodes);
      console.draw(fountain);
      scene.commit({.time = time});
      unsent = 0;
    }
    // A slow CPU slows the run down; it never races to catch up.
    due = std::max(due + period, Clock::now());
    std::this_thread::sleep_until(due);
  }
}

}  // namespace
}  // namespace demo

int main() {
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, [](int) { demo::stopping = 1; });
  try {
    demo::run();
  } catch (const oriel::Error& error) {
    std::fprintf(stderr, "fountain: %s\n", error.what());
    return 1;
  }
}
