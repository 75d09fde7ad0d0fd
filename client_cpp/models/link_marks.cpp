#include "client_cpp/models/link_marks.hpp"

#include <algorithm>

#include "client_cpp/models/summary.hpp"
#include "client_cpp/visuals/visual.hpp"
#include "protocol/glyphs.hpp"

namespace oriel::inline client {
namespace {

/// In metres: a tenth of the robot's longest side, or of a metre if it draws nothing.
double axis_length(const Model& robot) {
  const auto bounds = summarize(asset_of(robot)).bounds;
  double longest = 0;
  for (int axis = 0; bounds && axis < 3; ++axis) {
    longest = std::max(longest, (*bounds)[1][axis] - (*bounds)[0][axis]);
  }
  return (longest > 0 ? longest : 1) / 10;
}

}  // namespace

Asset asset_with_link_marks(Model robot, double unit) {
  const double length = axis_length(robot) / unit;
  const std::size_t material = robot.materials.size();
  // They are mostly inside their links.
  robot.materials.push_back({"marks", {{"shading_model", "unlit"}, {"depth_test", "disabled"}}});
  // The material of a link's style would otherwise be handed down to them.
  const Patch style{{"shadows", "off"}, {"material", ""}};
  const auto add = [&](std::size_t link, const char* what, const Shape& shape) -> ModelNode& {
    const Visual& visual = *shape.visual;
    return robot.nodes.emplace_back(ModelNode{.name = robot.nodes[link].name + what,
                                              .parent = link,
                                              .geometry = shape.geometry,
                                              .material = material,
                                              .layer = std::string(kDebugLayer),
                                              .part_of_parent = true,
                                              .instance_count = visual.count(),
                                              .instances = visual.instances,
                                              .style = style});
  };
  const Axes axes({0, 0, 0}, {.size = length});
  for (const std::size_t link : robot.links) add(link, "/frame", axes);
  for (const auto& [link, center] : robot.centers_of_mass) {
    add(link, "/center of mass", Points(center, length / 8)).instances.colors = opaque(1, 0.8F, 0);
  }

  Asset asset = asset_of(robot);
  asset.mark_material = asset.materials[material].name;
  return asset;
}

}  // namespace oriel::inline client
