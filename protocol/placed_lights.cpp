#include "protocol/placed_lights.hpp"

#include <algorithm>
#include <map>

#include "protocol/materials/illumination.hpp"

namespace oriel {
namespace {

PlacedLight carried_by(const Transform& frame, const Light& light) {
  const glm::dmat3 axes = frame.linear * glm::dmat3(light_axes(light));
  PlacedLight placed{light, frame.linear, frame.position};
  placed.values.position = frame.linear * light.position + frame.position;
  placed.values.up = glm::normalize(axes[1]);
  placed.values.direction = glm::normalize(axes[2]);
  const glm::dvec2 scale(glm::length(axes[0]), glm::length(axes[1]));
  placed.values.size = glm::clamp(glm::dvec2(light.size) * scale, 1e-9, 1e12);
  return placed;
}

}  // namespace

std::vector<PlacedLight> place_lights(const SceneVersion& version) {
  std::vector<const SceneLight*> lights;
  version.lights.for_each([&](Slot, const SceneLight& light) {
    if (light.values->enabled) lights.push_back(&light);
  });
  std::sort(lights.begin(), lights.end(),
            [](const auto* a, const auto* b) { return a->name < b->name; });
  std::map<int, std::vector<PlacedLight>> by_world;
  for (const SceneLight* light : lights) {
    const SceneNode* parent = version.nodes.get(light->parent);
    if (parent == nullptr) by_world[light->values->world].push_back({*light->values});
    for (std::uint32_t i = 0; parent != nullptr && i < parent->count; ++i) {
      const Transform frame = world_transform(version, *parent, i);
      // A scale of zero hides a node, and so its light.
      if (!std::isnormal(glm::determinant(frame.linear))) continue;
      PlacedLight placed = carried_by(frame, *light->values);
      if (const int world = world_of(version, *parent, i); world != kEveryWorld) {
        placed.values.world = world;
      }
      by_world[placed.values.world].push_back(std::move(placed));
    }
  }
  std::vector<PlacedLight> sorted;
  for (auto& [world, list] : by_world) std::ranges::move(list, std::back_inserter(sorted));
  return sorted;
}

}  // namespace oriel
