#include "tools/bench/lights.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "tools/bench/workloads.hpp"

namespace oriel::bench {

Advance add_lights_workload(const Client& scene, std::size_t count, double fraction) {
  constexpr double kSpacing = 2;
  constexpr double kFullTurn = 2 * std::numbers::pi;
  const auto columns = static_cast<std::size_t>(std::ceil(std::sqrt(count)));
  const double side = kSpacing * static_cast<double>(columns);
  scene.set({{"preset", "balanced"}, {"sun.enabled", false}, {"environment.intensity", 0.05}});
  scene.add("ground", Plane({2 * side, 2 * side}), {.color = {0.6, 0.6, 0.6}});

  std::vector<double> boxes;
  std::array<std::vector<double>, kPoseFrames> lamps;
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t row = i / columns;
    const double x = kSpacing * (static_cast<double>(i % columns) + 0.5) - side / 2;
    const double y = kSpacing * (static_cast<double>(row) + 0.5) - side / 2;
    boxes.insert(boxes.end(), {x, y, 0.3});
    for (std::size_t k = 0; k < kPoseFrames; ++k) {
      const double angle =
          static_cast<double>(i) + kFullTurn * static_cast<double>(k) / kPoseFrames;
      lamps[k].insert(lamps[k].end(), {x + 0.8 * std::cos(angle), y + 0.8 * std::sin(angle), 1});
    }
  }
  scene.add("boxes", Box({0.6, 0.6, 0.6}), {.count = count}).set_poses({.xyz = boxes});

  // Four nodes, whose instances each carry a light.
  constexpr std::size_t kKinds = 4;
  const std::array<Value, kKinds> colors{Value(1, 0.3, 0.2), Value(0.3, 1, 0.3), Value(0.3, 0.4, 1),
                                         Value(1, 0.8, 0.4)};
  std::vector<std::pair<Node, std::array<std::vector<double>, kPoseFrames>>> carriers;
  for (std::size_t kind = 0; kind < kKinds; ++kind) {
    std::array<std::vector<double>, kPoseFrames> own;
    for (std::size_t i = 0; i < count; ++i) {
      if ((i + i / columns) % kKinds != kind) continue;
      for (std::size_t k = 0; k < kPoseFrames; ++k) {
        std::copy_n(&lamps[k][3 * i], 3, std::back_inserter(own[k]));
      }
    }
    const std::string name = "lamps_" + std::to_string(kind);
    carriers.emplace_back(scene.add(name, Shape(), {.count = own[0].size() / 3}), own);
    scene.add_light(name, kind == 0 ? "spot" : "point",
                    {{"parent", name},
                     {"color", colors[kind]},
                     {"intensity", 2},
                     {"range", 1.25 * kSpacing},
                     {"outer_angle", 55}});
  }

  const auto unit = static_cast<std::uint32_t>(80 * std::sqrt(std::max(fraction, 0.01)));
  const Camera camera = Camera::look_at({0.3 * side, -0.65 * side, 0.5 * side},
                                        {0.03 * side, -0.08 * side, 0}, 45, {16 * unit, 9 * unit});
  return [carriers = std::move(carriers), camera](std::size_t k) -> const Camera& {
    for (const auto& [node, xyz] : carriers) node.set_poses({.xyz = xyz[k]});
    return camera;
  };
}

}  // namespace oriel::bench
