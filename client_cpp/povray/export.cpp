#include "client_cpp/povray/export.hpp"

#include <algorithm>

#include "client_cpp/image_files/staged_files.hpp"
#include "client_cpp/import/files.hpp"
#include "client_cpp/povray/objects.hpp"
#include "client_cpp/povray/stage.hpp"
#include "protocol/error.hpp"
#include "protocol/field_table.hpp"
#include "protocol/materials/daylight.hpp"
#include "protocol/mesh_points.hpp"
#include "protocol/scene_queries.hpp"
#include "protocol/style.hpp"
#include "protocol/weather.hpp"
#include "schemas/settings.hpp"

namespace oriel {
namespace {

/// Settings that are converted, or whose aim POV-Ray reaches in its own way.
// clang-format off
constexpr auto kConvertedSettings = std::to_array<std::string_view>({
    "preset", "sun", "shadows", "lights", "environment", "background", "tone", "msaa", "fxaa", "taa",
    "supersampling", "specular_aa", "geometry", "textures", "ground_reflection", "ssao", "contact_ao",
    "contact_shadows", "ssil", "ssr", "global_illumination", "refraction", "geometry_refraction"});
// clang-format on

constexpr std::string_view kGlobalSettings = R"(#version 3.7;
#ifndef (Radiosity) #declare Radiosity = 1; #end
global_settings {
  assumed_gamma 1
  max_trace_level 32
  #if (Radiosity)
    radiosity {
      pretrace_start 0.04 pretrace_end 0.005 count 150 nearest_count 20 error_bound 1
      maximum_reuse 0.05 recursion_limit 2 always_sample off
    }
  #end
})";

std::vector<const SceneNode*> drawn_nodes(const SceneVersion& version, const LayerFilter& layers) {
  std::vector<const SceneNode*> nodes;
  version.nodes.for_each([&](Slot, const SceneNode& node) {
    if (node.geometry.kind == ShapeKind::none || node.count == 0) return;
    if (node.geometry.mesh && node.geometry.mesh->faces.empty()) return;
    if (layers.shows(node.layer) && style_of(node).visible) nodes.push_back(&node);
  });
  return nodes;
}

/// How far from the eye the content lies, as the median over some of each node's instances.
double usual_distance(const SceneVersion& version, const std::vector<const SceneNode*>& nodes,
                      const glm::dvec3& eye) {
  std::vector<double> distances;
  for (const SceneNode* node : nodes) {
    const glm::dvec3 point = node->geometry.mesh
                                 ? vec3_at(vertices_of(*node).span(), node->geometry.mesh->faces[0])
                                 : vec3_at(node->geometry.half_extents, 0);
    for (std::uint32_t i = 0; i < node->count; i += node->count / 16 + 1) {
      const Transform pose = world_transform(version, *node, i);
      const double distance = glm::distance(pose.linear * point + pose.position, eye);
      if (std::isnormal(distance)) distances.push_back(distance);
    }
  }
  if (distances.empty()) return 1;
  const auto middle = distances.begin() + std::ssize(distances) / 2;
  std::ranges::nth_element(distances, middle);
  return *middle;
}

/// Under a sky, its sun or moon shines, and the gradient stands in for the rest of it.
Settings exported_settings(const SceneVersion& version, const Picture& picture) {
  Settings settings = resolve_settings(version.settings->layer, picture.settings, version.time);
  if (settings.sky.enabled || settings.clouds.enabled) {
    const Daylight daylight(settings, version.time);
    daylight.take_over(settings);
    settings.environment.intensity *= daylight.apparent_brightness;
  }
  return settings;
}

/// The groups of settings that the user or the weather has switched on.
Patch settings_in_use(const SceneVersion& version, const Picture& picture,
                      const Settings& settings) {
  Patch layer = version.settings->layer;
  apply_patch(layer, picture.settings);
  layer.merge(weather_at(settings, version.time));
  Patch used;
  for (const auto& [path, value] : layer) {
    if (path.ends_with(".enabled") && value == Value(true)) used[path] = value;
  }
  return used;
}

}  // namespace

void check_can_export(const std::filesystem::path& path) {
  if (lower_extension(path) != ".pov") {
    throw Error(ErrorCode::invalid_argument, path.string(), "the name must end in .pov");
  }
  check_can_write(path);
}

Exported export_povray(const SceneVersion& version, const Picture& picture,
                       const std::filesystem::path& path) {
  check_can_export(path);
  const std::vector<Camera> cameras = resolve_cameras(version, picture);
  check_not_diverged(version, cameras);
  const Camera& camera = cameras.at(0);
  const Settings settings = exported_settings(version, picture);
  const std::vector<const SceneNode*> nodes = drawn_nodes(version, picture.layers);

  // POV-Ray's tolerances are fixed, for scenes of 1 to 10,000 units around the origin.
  const auto& pose = camera.world_from_camera;
  const glm::dvec3 eye(pose[3], pose[7], pose[11]);
  const double distance = usual_distance(version, nodes, eye);
  const double decades = std::floor(std::log10(distance));
  const double scale = std::pow(10, std::clamp(decades, 0.0, 3.0) - decades);
  const glm::dvec3 origin = glm::length(eye) > 100 * distance ? eye : glm::dvec3(0);

  povray::Script script(path, origin, scale);
  script.line("// A scene from Oriel, with Z up. Run POV-Ray in this folder with: +W{} +H{} +A{}",
              camera.width, camera.height,
              settings.background.mode == BackgroundMode::transparent ? " +UA" : "");
  script.line("// A unit is {:g} m, and the origin is the world's ({}, {}, {}).", 1 / scale,
              origin.x, origin.y, origin.z);
  script.line("{}\n#declare Exposure = {};", kGlobalSettings, settings.tone.exposure);
  version.nodes.for_each([&](Slot, const SceneNode& node) {
    if (node.annotation == Annotation::decal) script.warn("leaves out decals");
  });
  script.warn_of_others("settings", settings_in_use(version, picture, settings),
                        kConvertedSettings);
  povray::write_camera(script, camera);
  povray::write_sky(script, settings);
  povray::write_lights(script, version, settings, camera.world);
  povray::write_objects(script, version, nodes, camera.world);
  return script.save();
}

}  // namespace oriel
