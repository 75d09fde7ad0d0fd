#include "tools/bench/effects.hpp"

#include <cmath>

#include "renderer/effects/table.hpp"
#include "tools/bench/device_timer.hpp"
#include "tools/bench/stage.hpp"
#include "tools/cli/flags.hpp"

namespace oriel::bench {
namespace {

Camera with_more_pixels(Camera camera, double scale) {
  camera.width = static_cast<std::uint32_t>(std::ceil(camera.width * scale));
  camera.height = static_cast<std::uint32_t>(std::ceil(camera.height * scale));
  for (std::size_t i = 0; i < 6; ++i) camera.K[i] *= scale;
  return camera;
}

/// Rolling ground of 20 m by 20 m, with a vertex every 10 cm. It passes through the origin.
void add_terrain(const Client& scene) {
  constexpr int kSide = 201;
  std::vector<std::array<double, kSide>> heights(kSide);
  for (int row = 0; row < kSide; ++row) {
    for (int column = 0; column < kSide; ++column) {
      const double x = column / 10.0 - 10;
      const double y = row / 10.0 - 10;
      heights[row][column] = 0.35 * std::sin(0.9 * x) * std::sin(0.7 * y) +
                             0.08 * std::sin(2.3 * x + 1.1 * y) * std::sin(2.9 * y);
    }
  }
  scene.add("terrain", HeightMap(heights, {20, 20}), {.color = {0.45, 0.42, 0.36}});
}

/// Bends the hips and knees of a robot whose joints are named as ANYmal's.
double standing_angle(const std::string& joint) {
  const double bend = joint.ends_with("_HFE") ? 0.5 : joint.ends_with("_KFE") ? -0.9 : 0;
  return joint.starts_with("LH") || joint.starts_with("RH") ? -bend : bend;
}

}  // namespace

Result measure_effects(const Options& options) {
  Stage stage("pile_1k", options);
  const Camera camera =
      with_more_pixels(stage.workload().cameras.front(), 1.5 * std::sqrt(options.fraction));
  std::vector<TimedPicture> pictures{{"no_effect"}, {"fxaa", {{"fxaa.enabled", true}}}};
  Patch per_pixel;
  for (const Effect& effect : all_effects()) {
    const std::string group = effect.group;
    if (group == "debug") continue;
    pictures.push_back({group, {{group + ".enabled", true}}});
    if ((effect.traits & Effect::kFinishes) != 0 &&
        (effect.passes == nullptr || group == "color_grade")) {
      per_pixel[group + ".enabled"] = true;
    }
  }
  pictures.push_back({"all_per_pixel", per_pixel});
  pictures.push_back({"taa_view", {{"taa.enabled", true}}, true});
  for (const char* preset : {"ultra", "high"}) pictures.push_back({preset, {{"preset", preset}}});

  Result result = time_on_device(
      stage.scene(), camera, [&](std::size_t) { stage.pose(); }, pictures, options.seconds);
  const double plain = result.figures.front().second;
  for (auto& figure : std::span(result.figures).subspan(1)) figure.second -= plain;
  return result;
}

Result measure_robot(const Options& options) {
  const Client scene = local(cli::own_daemon(options.device));
  scene.set(settings_of(options));
  add_terrain(scene);
  const ModelHandle robot = scene.load(options.robot);
  robot.set_poses({.xyz = {0, 0, 0.62}});
  const auto pose = [&](std::size_t step) {
    std::vector<double> angles;
    for (const std::string& joint : robot.joint_names()) {
      const double phase = 0.3 * static_cast<double>(step) + static_cast<double>(angles.size());
      angles.push_back(standing_angle(joint) + 0.2 * std::sin(phase));
    }
    robot.set_joints(angles);
  };
  const Camera camera =
      with_more_pixels(Camera::look_at({1.6, -1.9, 1.2}, {0, 0, 0.35}, 45, {1920, 1080}),
                       std::sqrt(options.fraction));

  std::vector<TimedPicture> pictures;
  for (const std::string preset : {"balanced", "ultra", "high"}) {
    pictures.push_back({preset + "_capture", {{"preset", preset}}});
    pictures.push_back({preset + "_view", {{"preset", preset}}, true});
  }
  Result result = time_on_device(scene, camera, pose, pictures, options.seconds);
  save_sheet({scene.capture(camera, {.settings = pictures.back().settings})}, "robot", options);
  return result;
}

}  // namespace oriel::bench
