#include "tools/bench/storm.hpp"

#include <cmath>

#include "protocol/weather.hpp"
#include "tools/bench/device_timer.hpp"
#include "tools/bench/materials.hpp"
#include "tools/bench/stage.hpp"
#include "tools/cli/flags.hpp"

namespace oriel::bench {
namespace {

/// Those settings of the whole storm that are in these groups.
Patch part_of(const Patch& storm, std::initializer_list<std::string_view> groups) {
  Patch part;
  for (const auto& entry : storm) {
    const std::string group = entry.first.substr(0, entry.first.find('.'));
    if (std::ranges::count(groups, group) != 0) part.insert(entry);
  }
  return part;
}

/// Squares that cover a third of the ground about the origin.
void add_decal_field(const Client& scene, int side) {
  std::vector<double> xyz;
  for (int i = 0; i < side * side; ++i) {
    const int row = i / side;
    xyz.insert(xyz.end(), {0.5 * (i % side) - 0.25 * side, 0.5 * row - 0.25 * side, 0});
  }
  const std::array<std::array<std::uint8_t, 3>, 4> pixels{{{255, 200, 0}, {}, {}, {255, 200, 0}}};
  scene.add_material("paint", {{"base_color_texture", scene.add_texture(pixels, {2, 2})}});
  scene.add("decals", Decal({0.3, 0.3, 0.1}), {.material = "paint", .xyz = xyz});
}

}  // namespace

Result measure_storm(const Options& options) {
  const Client scene = local(cli::own_daemon(options.device));
  scene.set(settings_of(options));
  // 1,260 plants on 34 m by 34 m.
  add_forest(scene, 0.02 * options.fraction);
  const Node body = scene.add("body", Box({0.9, 0.5, 0.5}), {.color = {0.9, 0.3, 0.02}});
  const auto pose = [&](std::size_t step) {
    body.set_poses({.xyz = {2 * std::sin(0.02 * static_cast<double>(step)), -17, 0.25}});
  };
  const auto pixels = [&](double whole) {
    return static_cast<std::uint32_t>(std::ceil(whole * std::sqrt(options.fraction)));
  };
  const Camera camera =
      Camera::look_at({0, -24, 1.7}, {0, 0, 2.5}, 50, {pixels(1920), pixels(1080)});

  Patch storm = weather_preset("storm");
  for (const std::string group : {"aerial_perspective", "volumetric_fog", "light_shafts"}) {
    storm[group + ".enabled"] = true;
  }
  const std::vector<TimedPicture> pictures{
      {"calm"},
      {"snow", {{"snow.enabled", true}}},
      {"rain", part_of(storm, {"wind", "rain", "wetness"})},
      {"rain_and_droplets", part_of(storm, {"wind", "rain", "wetness", "lens_droplets"})},
      {"sky_and_fog", part_of(storm, {"sky", "clouds", "fog", "aerial_perspective",
                                      "volumetric_fog", "light_shafts"})},
      {"storm_preset", weather_preset("storm")},
      {"storm", storm}};
  Result result = time_on_device(scene, camera, pose, pictures, options.seconds);
  save_sheet({scene.capture(camera, {.settings = storm})}, "storm", options);

  add_decal_field(scene, static_cast<int>(pixels(100)));
  const std::vector<TimedPicture> painted{{"decals_10k"}};
  result.figures.push_back(
      time_on_device(scene, camera, pose, painted, options.seconds / 7).figures.front());
  const double calm = result.figures.front().second;
  for (auto& figure : std::span(result.figures).subspan(1)) figure.second -= calm;
  return result;
}

}  // namespace oriel::bench
