#include "tools/bench/large.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "tools/bench/lights.hpp"
#include "tools/bench/materials.hpp"
#include "tools/bench/stage.hpp"
#include "tools/cli/flags.hpp"

namespace oriel::bench {
namespace {

constexpr auto kTurnF = static_cast<float>(kTurn);

/// Rows end to end, in float32 as a GPU simulator has them.
using PoseFrames = std::array<std::vector<float>, kPoseFrames>;

float phase(std::size_t frame) { return static_cast<float>(frame) * kTurnF / kPoseFrames; }

/// Shows all of a square of this side, with a fraction of the pixels of 1920x1080.
Camera camera_over(double side, double fraction, double bearing = -1) {
  const auto unit = static_cast<std::uint32_t>(120 * std::sqrt(std::max(fraction, 0.01)));
  const Point eye{1.2 * side * std::cos(bearing), 1.2 * side * std::sin(bearing), 0.8 * side};
  return Camera::look_at(eye, {0, 0, -0.08 * side}, 45, {16 * unit, 9 * unit});
}

void add_ground(const Client& scene, double side) {
  scene.set({{"preset", "balanced"}, {"sun.direction", {-0.4, 0.3, -1}}});
  scene.add("ground", Plane({2 * side, 2 * side}), {.color = {0.6, 0.6, 0.6}});
}

/// Boxes and spheres, 0.2 m across and ten to the cubic metre, that each sway and spin.
struct Crowd {
  Crowd(std::size_t count, float side, unsigned seed) {
    std::mt19937 random(seed);
    std::uniform_real_distribution<float> unit(-1, 1);
    for (std::size_t i = 0; i < count; ++i) {
      const std::array centre{unit(random) * side / 2, unit(random) * side / 2,
                              0.3F + (1 + unit(random)) * side / 20};
      const std::array axis{unit(random), unit(random), unit(random)};
      for (const float along : axis) rgb.push_back(0.5F + 0.45F * along);
      for (std::size_t k = 0; k < kPoseFrames; ++k) {
        const float angle = phase(k) + kTurnF * axis[0];
        wxyz[k].push_back(std::cos(angle / 2));
        for (std::size_t c = 0; c < 3; ++c) {
          xyz[k].push_back(centre[c] + 0.1F * axis[c] * std::sin(angle));
          wxyz[k].push_back(std::sin(angle / 2) * axis[c]);
        }
      }
    }
  }

  std::vector<float> rgb;
  PoseFrames xyz;
  PoseFrames wxyz;
};

std::size_t body_count(double fraction) { return 2 * std::max<std::size_t>(500000 * fraction, 1); }

float crowd_side(double fraction) { return static_cast<float>(100 * std::cbrt(fraction)); }

Advance add_bodies(const Client& scene, double fraction) {
  const float side = crowd_side(fraction);
  add_ground(scene, side);
  std::vector<std::pair<Node, Crowd>> crowds;
  for (const Shape& shape : {Shape(Box({0.2, 0.2, 0.2})), Shape(Sphere(0.1))}) {
    const std::size_t count = body_count(fraction) / 2;
    Crowd crowd(count, side, crowds.size());
    const Node node = scene.add("bodies_" + std::to_string(crowds.size()), shape, {.count = count});
    node.set_colors(crowd.rgb);
    crowds.emplace_back(node, std::move(crowd));
  }
  return [crowds = std::move(crowds), side, fraction](std::size_t k) {
    for (const auto& [node, crowd] : crowds)
      node.set_poses({.xyz = crowd.xyz[k], .wxyz = crowd.wxyz[k]});
    return camera_over(side, fraction);
  };
}

/// A scan of hills, in no order and coloured by height. The camera moves.
Advance add_points(const Client& scene, double fraction) {
  constexpr float kSide = 100;
  const auto count = std::max<std::size_t>(1e7 * fraction, 1);
  std::mt19937 random(1);
  std::uniform_real_distribution<float> across(-kSide / 2, kSide / 2);
  std::vector<float> xyz(3 * count);
  std::vector<float> heights(count);
  for (std::size_t i = 0; i < count; ++i) {
    const float x = xyz[3 * i] = across(random);
    const float y = xyz[3 * i + 1] = across(random);
    heights[i] = xyz[3 * i + 2] = 6 + 4 * std::sin(x / 9) * std::cos(y / 7) + std::sin((x + y) / 3);
  }
  add_ground(scene, kSide);
  scene.add("scan", Points(xyz, kSide / std::sqrt(count)), {.scalars = heights});
  return [fraction](std::size_t k) {
    return camera_over(kSide, fraction, -1 + 0.1 * std::sin(phase(k)));
  };
}

/// A square sheet with waves running over it.
Advance add_cloth(const Client& scene, double fraction) {
  constexpr float kSide = 4;
  const auto side = std::max<std::uint32_t>(std::ceil(std::sqrt(1e5 * fraction)), 2);
  PoseFrames vertices;
  std::vector<std::uint32_t> faces;
  for (std::uint32_t i = 0; i < side * side; ++i) {
    const std::uint32_t row = i / side;
    const std::uint32_t column = i % side;
    const float x = kSide * (static_cast<float>(column) / static_cast<float>(side - 1) - 0.5F);
    const float y = kSide * (static_cast<float>(row) / static_cast<float>(side - 1) - 0.5F);
    for (std::size_t k = 0; k < kPoseFrames; ++k) {
      const float z = 0.4F + 0.15F * std::sin(4 * x + phase(k)) * std::cos(3 * y - phase(k));
      vertices[k].insert(vertices[k].end(), {x, y, z});
    }
    if (row + 1 < side && column + 1 < side) {
      faces.insert(faces.end(), {i, i + 1, i + side + 1, i, i + side + 1, i + side});
    }
  }
  add_ground(scene, kSide);
  const Node cloth = scene.add("cloth", Mesh(vertices[0], faces), {.color = {0.8, 0.15, 0.1}});
  return [cloth, vertices = std::move(vertices), fraction](std::size_t k) {
    cloth.set_vertices(vertices[k]);
    return camera_over(kSide, fraction);
  };
}

}  // namespace

Advance add_large_workload(const Client& scene, std::string_view name, double fraction) {
  if (name == "materials_500") return add_textured_materials(scene, fraction);
  if (name == "forest_63k") return add_forest(scene, fraction);
  if (name == "glass_cup") return add_glass_cup(scene, fraction);
  if (name == "lights_256") return add_lights_workload(scene, 256, fraction);
  if (name == "lights_1k") return add_lights_workload(scene, 1000, fraction);
  if (name == "bodies_1m") return add_bodies(scene, fraction);
  return name == "points_10m" ? add_points(scene, fraction) : add_cloth(scene, fraction);
}

Result measure_memory(const Options& options) {
  const Client scene = local(cli::own_daemon(options.device));
  const auto status_with = [&](double fraction) {
    add_bodies(scene, fraction)(0);
    scene.set(settings_of(options));
    // It is small, since a picture's own buffers are no cost of an instance. The daemon counts its
    // device's memory only once it has answered.
    const Camera camera = camera_over(crowd_side(fraction), 0);
    for (int twice = 0; twice < 2; ++twice) scene.capture(camera);
    return scene.status();
  };
  // A few bodies first, so that shaders are not counted.
  const Status before = status_with(1e-4);
  for (const char* name : {"ground", "bodies_0", "bodies_1"}) scene.node(name).remove();
  // Or else the renderer would take the new nodes for old ones that grow, and leave them room.
  scene.capture(camera_over(1, 0));
  const Status after = status_with(options.fraction);
  const auto each = [&](std::uint64_t Status::* bytes) {
    return (static_cast<double>(after.*bytes) - static_cast<double>(before.*bytes)) /
           static_cast<double>(body_count(options.fraction));
  };
  return {.device = scene.device(),
          .times = {.count = 2},
          .figures = {{"bytes_per_instance", each(&Status::memory_bytes)},
                      {"device_bytes_per_instance", each(&Status::device_memory_bytes)}}};
}

}  // namespace oriel::bench
